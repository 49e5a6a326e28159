import { ActionIcon, Badge, Button, Checkbox, ColorSwatch, Group, Paper, Stack, Text, Tooltip } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { IconAlertTriangle, IconChevronDown, IconChevronUp, IconTrash, IconUpload } from '@tabler/icons-react'
import type { ReactElement } from 'react'
import { updateSegmentation, type Segmentation, type SeriesRow } from '../api/library.ts'
import { Warnings } from '../controls/Warnings.tsx'
import { ExportDialog } from '../export/ExportDialog.tsx'
import { openSeries } from '../shell/navigation.ts'
import { reporting } from '../shell/notify.ts'
import { segmentationName, useIdentityHidden } from '../shell/privacy.ts'
import { formatVolume } from '../shell/units.ts'
import { deleteWithUndo } from './deletion.tsx'
import { NameField, NotesField } from './Editable.tsx'
import { Facts } from './Facts.tsx'
import { dateAndTime } from './format.ts'

const ORIGINS = { manual: ['Manual', 'orange'], imported: ['Imported', 'gray'], automatic: ['Automatic', 'accent'] }
const MOST_SWATCHES = 8

export function SegmentationCard({
  segmentation,
  series,
}: {
  segmentation: Segmentation
  series: SeriesRow
}): ReactElement {
  const { id, origin, labels, run, warnings } = segmentation
  const hidden = useIdentityHidden()
  const [expanded, { toggle }] = useDisclosure()
  const [exporting, exportDialog] = useDisclosure()
  const name = segmentationName(segmentation, series, hidden)
  const parameters = Object.entries(run?.parameters ?? {}).map(([key, value]) => [
    key,
    typeof value === 'string' ? value : JSON.stringify(value),
  ])
  return (
    <Paper component="article" aria-label={name} withBorder px="xs" pt={4} pb="xs">
      <Stack gap={6}>
        <Group gap={2} wrap="nowrap">
          <NameField
            label="Segmentation name"
            value={name}
            readOnly={name !== segmentation.name}
            save={(name) => updateSegmentation(id, { name })}
          />
          <Tooltip label="Export">
            <ActionIcon size="sm" aria-label="Export segmentation" onClick={exportDialog.open}>
              <IconUpload size={15} />
            </ActionIcon>
          </Tooltip>
          <Tooltip label="Delete">
            <ActionIcon size="sm" aria-label="Delete segmentation" onClick={() => deleteWithUndo([id], 'Segmentation')}>
              <IconTrash size={15} />
            </ActionIcon>
          </Tooltip>
          <Button variant="default" size="compact-xs" ml={4} onClick={() => openSeries(series.id, id)}>
            View
          </Button>
        </Group>
        <Group gap="xs" wrap="nowrap">
          <Badge color={ORIGINS[origin][1]} flex="none">
            {ORIGINS[origin][0]}
          </Badge>
          <Group gap={2} flex={1} wrap="nowrap">
            {labels.slice(0, MOST_SWATCHES).map(({ value, name, colour }) => (
              <ColorSwatch key={value} color={colour} size="0.6rem" title={name} withShadow={false} />
            ))}
          </Group>
          {warnings.length > 0 && (
            <IconAlertTriangle size={15} color="var(--mantine-color-yellow-4)" role="img" aria-label="Has warnings" />
          )}
          <Checkbox
            label="Reviewed"
            checked={segmentation.reviewed}
            onChange={({ currentTarget }) =>
              reporting('The review was not saved', updateSegmentation(id, { reviewed: currentTarget.checked }))
            }
          />
          <ActionIcon size="sm" aria-label="Details" aria-expanded={expanded} onClick={toggle}>
            {expanded ? <IconChevronUp size={15} /> : <IconChevronDown size={15} />}
          </ActionIcon>
        </Group>
        {expanded && (
          <>
            <Facts
              facts={{
                Created: dateAndTime(segmentation.createdAt),
                'Copy of': !hidden && segmentation.copiedFrom,
                Side: segmentation.side,
                Labels: !run && labels.map(({ name }) => name).join(', '),
                Method: run ? `${run.method}, Lamina ${run.laminaVersion}` : undefined,
                ...Object.fromEntries(
                  run?.volumes.map(({ name, voxels }) => [name, formatVolume(series, voxels)]) ?? [],
                ),
              }}
            />
            {parameters.length > 0 && (
              <>
                <Text size="xs" fw={600}>
                  Parameters
                </Text>
                <Facts facts={Object.fromEntries(parameters)} />
              </>
            )}
            <Warnings warnings={warnings} />
          </>
        )}
        {(expanded || segmentation.notes) && (
          <NotesField
            label="Notes on the segmentation"
            value={segmentation.notes}
            save={(notes) => updateSegmentation(id, { notes })}
          />
        )}
      </Stack>
      <ExportDialog segmentation={segmentation} opened={exporting} onClose={exportDialog.close} />
    </Paper>
  )
}
