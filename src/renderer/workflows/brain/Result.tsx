import { Button, Stack, Table, Text } from '@mantine/core'
import type { ReactElement } from 'react'
import type { BrainDetails } from '../../../core/brain/report.ts'
import { voxelVolumeMl } from '../../../core/volume/volume.ts'
import type { Segmentation } from '../../api/library.ts'
import { reporting } from '../../shell/notify.ts'
import { formatVolume, startSegmentation, useOpenSeries } from '../../workspace/panel.ts'
import { ConvergencePlot, HistogramPlot } from './plots.tsx'

const MASK_LABELS = [{ value: 1, name: 'Brain', colour: '#3fb56b' }]
const MASK_ORIGINS = {
  given: 'inside your mask',
  extracted: 'with the brain found automatically',
  stripped: 'already stripped',
}

export function Result({
  result,
  details,
  onMask,
}: {
  result: Segmentation
  details: BrainDetails
  onMask(id: string): void
}): ReactElement {
  const series = useOpenSeries()
  const { convergence, contrast, mask, fractionVolumesMl } = details
  async function editMask(): Promise<void> {
    const from = { segmentationId: result.id, map: 'mask', threshold: 0.5 }
    onMask((await startSegmentation({ name: 'Brain mask', labels: MASK_LABELS, from })).id)
  }
  return (
    <Stack gap="xs">
      <Text size="xs" c="dimmed">
        Taken as {contrast.toUpperCase()}, {MASK_ORIGINS[mask]}.
      </Text>
      <Button variant="default" onClick={() => reporting('The mask was not copied', editMask())}>
        Edit the brain mask
      </Button>
      <Table fz="xs" horizontalSpacing={0} verticalSpacing={3} aria-label="Volumes with partial voxels">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Tissue</Table.Th>
            <Table.Th ta="right">With partial voxels</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {fractionVolumesMl.map((ml, k) => (
            <Table.Tr key={k}>
              <Table.Td>{result.labels[k].name}</Table.Td>
              <Table.Td ta="right">{formatVolume(series, Math.round(ml / voxelVolumeMl(series.grid)))}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <HistogramPlot details={details} labels={result.labels} />
      <ConvergencePlot title={convergence.measure} values={convergence.values} />
    </Stack>
  )
}
