import { Button, Group, NativeSelect, Stack } from '@mantine/core'
import type { ReactNode } from 'react'
import { useStudySeries } from '../../api/library.ts'
import { openSeries } from '../../shell/navigation.ts'
import { seriesName, useIdentityHidden } from '../../shell/privacy.ts'
import { NumberField } from '../NumberField.tsx'
import { update, useWorkspace } from '../store.ts'
import { Preference } from './Preferences.tsx'
import { Section } from './Section.tsx'

/** Width and level, in Hounsfield units. */
const CT_WINDOWS = { Brain: [80, 40], Soft: [400, 40], Lung: [1500, -600], Bone: [1800, 400] }

function setWindow(width: number, level: number): void {
  update({ window: { lower: level - width / 2, upper: level + width / 2 } })
}

/** Opens another series of the study, at the same place and with the same segmentation on it. */
function SeriesChoice(): ReactNode {
  const { id, studyId } = useWorkspace((state) => state.series)
  const activeId = useWorkspace((state) => state.activeId)
  const hidden = useIdentityHidden()
  const choices = useStudySeries(studyId).data?.map((series) => ({
    value: series.id,
    label: seriesName(series, hidden),
  }))
  if (!choices || choices.length < 2) return null
  return (
    <NativeSelect
      size="xs"
      aria-label="Series"
      data={choices}
      value={id}
      onChange={({ target }) => openSeries(target.value, activeId)}
    />
  )
}

export function ImageDisplay(): ReactNode {
  const { lower, upper } = useWorkspace((state) => state.window)
  const series = useWorkspace((state) => state.series)
  const [width, level] = [upper - lower, (lower + upper) / 2]
  return (
    <Section title="Image">
      <Stack gap="xs">
        <SeriesChoice />
        <Group gap={6} wrap="nowrap">
          <NumberField
            aria-label="Window width"
            leftSection="W"
            min={Number.MIN_VALUE}
            value={width}
            onChange={(next) => setWindow(next, level)}
          />
          <NumberField
            aria-label="Window level"
            leftSection="L"
            value={level}
            onChange={(next) => setWindow(width, next)}
          />
          <Button size="xs" variant="default" flex="none" onClick={() => update({ window: series.defaultWindow })}>
            Auto
          </Button>
        </Group>
        {series.modality === 'CT' && (
          <Group gap={6} grow>
            {Object.entries(CT_WINDOWS).map(([name, [presetWidth, presetLevel]]) => (
              <Button
                key={name}
                size="compact-xs"
                variant="default"
                onClick={() => setWindow(presetWidth, presetLevel)}
              >
                {name}
              </Button>
            ))}
          </Group>
        )}
        <Group gap="sm">
          <Preference name="crosshairs" label="Crosshairs" />
          <Preference name="smooth" label="Interpolate" />
        </Group>
      </Stack>
    </Section>
  )
}
