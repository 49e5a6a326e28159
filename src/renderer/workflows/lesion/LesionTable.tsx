import { Button, ColorSwatch, Group, Table, Text, UnstyledButton } from '@mantine/core'
import { useState, type ReactElement } from 'react'
import { invert, transformPoint } from '../../../core/volume/affine.ts'
import type { Label } from '../../../core/volume/labels.ts'
import { planesOf } from '../../../core/volume/planes.ts'
import type { Vec3 } from '../../../core/volume/vector.ts'
import type { LesionList } from '../../../native-worker/lesion/result.ts'
import type { Series } from '../../api/library.ts'
import { formatVolume, jumpTo, lengthUnit } from '../../workspace/panel.ts'

const PAGE = 50

/** The slice in the plane of acquisition, or in a picture the pixel. Both count from 1, as in the status bar. */
function placeOf({ grid }: Series, positionLps: Vec3): string {
  const index = transformPoint(invert(grid.voxelToLps), positionLps).map((at) => Math.round(at) + 1)
  const { normal } = planesOf(grid)[0]
  return grid.dimensions[normal] > 1 ? String(index[normal]) : index.toSpliced(normal, 1).join(', ')
}

export function LesionTable({
  series,
  list,
  labels,
}: {
  series: Series
  list: LesionList
  labels: Label[]
}): ReactElement {
  const { lesions, lesionCount } = list
  const [shown, setShown] = useState(PAGE)
  const [current, setCurrent] = useState<number>()
  function visit(index: number): void {
    setCurrent(index)
    jumpTo(lesions[index].positionLps)
  }
  return (
    <>
      <Text size="xs" fw={600}>
        {lesionCount === 1 ? '1 lesion' : `${lesionCount || 'No'} lesions`}
        {lesionCount > lesions.length && `, of which the largest ${lesions.length} are listed`}
      </Text>
      {lesionCount > 0 && (
        <Table
          highlightOnHover
          fz="xs"
          verticalSpacing={3}
          horizontalSpacing={3}
          tabularNums
          style={{ whiteSpace: 'nowrap' }}
        >
          <Table.Thead>
            <Table.Tr>
              <Table.Th>#</Table.Th>
              <Table.Th ta="right">{lengthUnit(series) === 'px' ? 'Area' : 'Volume'}</Table.Th>
              <Table.Th ta="right">Longest</Table.Th>
              <Table.Th ta="right">{series.grid.dimensions.includes(1) ? 'Pixel' : 'Slice'}</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {lesions.slice(0, shown).map(({ voxels, diameterMm, positionLps, label }, index) => (
              <Table.Tr
                key={index}
                bg={index === current ? 'dark.5' : undefined}
                style={{ cursor: 'pointer' }}
                onClick={() => visit(index)}
              >
                <Table.Td>
                  <UnstyledButton fz="xs" aria-label={`Go to lesion ${index + 1}`}>
                    <Group gap={4} wrap="nowrap">
                      {labels.length > 1 && (
                        <ColorSwatch size={8} color={labels.find(({ value }) => value === label)?.colour ?? 'grey'} />
                      )}
                      {index + 1}
                    </Group>
                  </UnstyledButton>
                </Table.Td>
                <Table.Td ta="right">{formatVolume(series, voxels)}</Table.Td>
                <Table.Td ta="right">
                  {diameterMm.toFixed(1)} {lengthUnit(series)}
                </Table.Td>
                <Table.Td ta="right">{placeOf(series, positionLps)}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      )}
      {shown < lesions.length && (
        <Button variant="subtle" onClick={() => setShown(shown + PAGE)}>
          Show more
        </Button>
      )}
    </>
  )
}
