import { Button, Divider, Group, Popover, Stack, Text } from '@mantine/core'
import { IconChevronDown } from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import type { Operation } from '../../../core/editing/operation.ts'
import { spacingMm, voxelVolumeMl } from '../../../core/volume/volume.ts'
import { lengthUnit } from '../../shell/units.ts'
import { applyOperation, clearLabel } from '../editing/operations.ts'
import { NumberField } from '../NumberField.tsx'
import { planeTitle } from '../plane-names.ts'
import { activeLabel, useWorkspace } from '../store.ts'

/** Operations on the whole of the label in hand. */
export function ShapeMenu(): ReactNode {
  const label = useWorkspace(activeLabel)
  const series = useWorkspace((state) => state.series)
  const plane = useWorkspace((state) => state.plane)
  const working = useWorkspace((state) => state.busy === 'operation')
  const [distanceMm, setDistance] = useState(Math.min(50, Math.ceil(10 * Math.min(...spacingMm(series.grid))) / 10))
  const [voxels, setVoxels] = useState(100)
  const action = (title: string, operation: Operation): ReactNode => (
    <Button size="xs" variant="default" px="xs" flex="1 0 auto" onClick={() => applyOperation(operation)}>
      {title}
    </Button>
  )
  return (
    <Popover position="bottom-start" width="20rem" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          size="compact-sm"
          fz="xs"
          flex="none"
          variant="subtle"
          color="gray"
          bg={label ? undefined : 'transparent'}
          disabled={!label}
          rightSection={<IconChevronDown size={13} />}
        >
          Shape
        </Button>
      </Popover.Target>
      <Popover.Dropdown p="sm">
        <Stack gap="xs" aria-busy={working} style={{ cursor: working ? 'progress' : undefined }}>
          <Text size="xs" c="dimmed">
            For all of {label?.name}. Each can be undone.
          </Text>
          <Group gap={6} wrap="nowrap">
            {action('Smooth', { kind: 'smooth', distanceMm })}
            {action('Grow', { kind: 'grow', distanceMm })}
            {action('Shrink', { kind: 'shrink', distanceMm })}
            <NumberField
              w="5.6rem"
              aria-label="Distance"
              suffix={` ${lengthUnit(series)}`}
              min={0.01}
              max={50}
              value={distanceMm}
              onChange={setDistance}
            />
          </Group>
          {!series.grid.dimensions.includes(1) &&
            action(`Fill between slices (${planeTitle(series, plane.name)})`, {
              kind: 'fill-between',
              axis: plane.normal,
            })}
          <Group gap={6} wrap="nowrap">
            {action('Fill holes', { kind: 'fill-holes' })}
            {action('Keep largest island', { kind: 'keep-largest' })}
          </Group>
          <Group gap={6} wrap="nowrap">
            {action('Remove islands under', { kind: 'remove-small', volumeMl: voxels * voxelVolumeMl(series.grid) })}
            <NumberField
              w="5.6rem"
              aria-label="Smallest island"
              suffix=" voxels"
              min={1}
              value={voxels}
              onChange={setVoxels}
            />
          </Group>
          <Divider />
          <Button size="xs" variant="subtle" color="red" onClick={() => label && clearLabel(label)}>
            Erase the whole label
          </Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  )
}
