import { ActionIcon, Badge, Button, Divider, Group, Image, Text, Title, Tooltip } from '@mantine/core'
import { useHotkeys } from '@mantine/hooks'
import { IconEye, IconEyeOff } from '@tabler/icons-react'
import type { ReactElement } from 'react'
import { useJobs } from '../api/jobs.ts'
import { useSeries } from '../api/library.ts'
import { dicomDate } from '../library/format.ts'
import { SyntheticBadge } from '../library/Lines.tsx'
import { AppMenu } from './AppMenu.tsx'
import { JobsMenu } from './JobsMenu.tsx'
import logo from './logo.svg'
import { openBatch, openLibrary, type Place } from './navigation.ts'
import { patientName, seriesName, toggleIdentityHidden, useIdentityHidden } from './privacy.ts'

export function TopBar({ place }: { place: Place }): ReactElement {
  const hidden = useIdentityHidden()
  const connected = useJobs((state) => state.connected)
  useHotkeys(
    [
      ['mod+shift+H', toggleIdentityHidden],
      ['alt+L', openLibrary],
    ],
    [],
  )
  const link = (screen: Place['screen'], label: string, open: () => void): ReactElement => (
    <Button
      variant={place.screen === screen ? 'light' : 'subtle'}
      color="gray"
      flex="none"
      aria-current={place.screen === screen && 'page'}
      onClick={open}
    >
      {label}
    </Button>
  )
  return (
    <Group
      component="header"
      h="2.75rem"
      flex="none"
      px="sm"
      gap="xs"
      wrap="nowrap"
      bg="dark.8"
      style={{ borderBottom: '1px solid var(--mantine-color-dark-5)' }}
    >
      <Image src={logo} alt="" w="1.375rem" />
      <Title order={1} fz="sm" mr="xs">
        Lamina
      </Title>
      <Group component="nav" aria-label="Screens" gap={4} wrap="nowrap" flex={1} miw={0}>
        {link('library', 'Library', openLibrary)}
        {link('batch', 'Batch', openBatch)}
        {place.screen === 'series' && <SeriesTitle id={place.seriesId} />}
      </Group>
      {!connected && (
        <Badge color="red" role="alert">
          Lamina has stopped: nothing more can be saved
        </Badge>
      )}
      <JobsMenu />
      <Tooltip label={`${hidden ? 'Show' : 'Hide'} patient identity (Ctrl+Shift+H)`}>
        <ActionIcon
          role="switch"
          aria-label="Hide patient identity"
          aria-checked={hidden}
          {...(hidden && { variant: 'light', color: 'accent' })}
          onClick={toggleIdentityHidden}
        >
          {hidden ? <IconEyeOff size={18} /> : <IconEye size={18} />}
        </ActionIcon>
      </Tooltip>
      <AppMenu />
    </Group>
  )
}

function SeriesTitle({ id }: { id: string }): ReactElement | undefined {
  const { data: series } = useSeries(id)
  const hidden = useIdentityHidden()
  if (!series) return undefined
  const identity = hidden ? [] : [series.patient.id, dicomDate(series.studyDate)]
  return (
    <Group gap="xs" wrap="nowrap" miw={0}>
      <Divider orientation="vertical" mx={4} />
      <Text size="sm" fw={600} truncate>
        {patientName(series, hidden)}
      </Text>
      <Text size="xs" c="dimmed" truncate>
        {[...identity, seriesName(series, hidden)].filter(Boolean).join(' · ')}
      </Text>
      {series.synthetic && <SyntheticBadge />}
    </Group>
  )
}
