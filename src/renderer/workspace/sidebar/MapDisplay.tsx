import { Group, NativeSelect, Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { ColourBar } from '../../viewer/Annotations.tsx'
import { activeSegmentation, segmentationOf, storedHeat, update, useWorkspace } from '../store.ts'
import { useHeatLegend } from '../views/layers.ts'
import { Opacity } from './Preferences.tsx'
import { Section } from './Section.tsx'

/** Offers the maps of the selected result, or of the one whose map is on screen. */
export function MapDisplay(): ReactNode {
  const shown = useWorkspace((state) => state.heat !== undefined)
  const stored = useWorkspace(storedHeat)
  const owner = useWorkspace((state) => {
    const active = activeSegmentation(state)
    return active?.run?.maps.length && !stored ? active : segmentationOf(state, stored?.segmentationId)
  })
  const legend = useHeatLegend()
  if (!owner && !shown) return null
  return (
    <Section title="Heat map">
      <Stack gap="xs">
        {owner?.run && (
          <NativeSelect
            size="xs"
            aria-label="Heat map"
            data={[
              { value: '', label: 'None' },
              ...owner.run.maps.map(({ name, title }) => ({ value: name, label: title })),
            ]}
            value={stored?.map ?? ''}
            onChange={({ target }) =>
              update({ heat: target.value ? { segmentationId: owner.id, map: target.value } : undefined })
            }
          />
        )}
        {legend && <ColourBar {...legend} title={owner ? '' : legend.title} />}
        {shown && (
          <Group gap="sm">
            <Text size="xs">Opacity</Text>
            <Opacity name="heatOpacity" label="Map opacity" />
          </Group>
        )}
      </Stack>
    </Section>
  )
}
