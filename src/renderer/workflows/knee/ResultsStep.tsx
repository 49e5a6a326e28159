import { Chip, Group, Loader, Stack, Table, Text } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useEffect, useState, type ReactElement } from 'react'
import type { KneeMeasurements } from '../../../core/knee/cartilage/measure.ts'
import type { ThicknessMap } from '../../../native-worker/jobs/measure-knee.ts'
import { json } from '../../api/client.ts'
import type { Segmentation } from '../../api/library.ts'
import { Warnings } from '../../controls/Warnings.tsx'
import { HEAT, showSurfaces, type Surface } from '../../workspace/panel.ts'
import { kneeClient } from './client.ts'
import type { Knee } from './use-knee.ts'

const THICKEST_SHOWN_MM = 4
const PAUSE_IN_EDITING_MS = 800
const BONE_NAMES = ['Femur', 'Tibia', 'Patella']

export function ResultsStep({ knee }: { knee: Knee }): ReactElement {
  if (knee.bones) return <Results key={knee.bones.id} segmentation={knee.bones} knee={knee} />
  return (
    <Text size="xs" c="dimmed">
      Segment the knee, or select a segmentation of it, to measure its cartilage.
    </Text>
  )
}

function Results({
  segmentation: { id, revision, side },
  knee,
}: {
  segmentation: Segmentation
  knee: Knee
}): ReactElement {
  const [settled] = useDebouncedValue(revision, PAUSE_IN_EDITING_MS)
  const query = { segmentationId: id, ...(knee.modelId && { modelId: knee.modelId }) }
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ['knee-results', query, settled, side],
    queryFn: ({ signal }) => json(kneeClient.results.$get({ query }, { init: { signal } })),
    // The 3D view keeps the last map meanwhile, or it would build the labels' surfaces after every stroke.
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  })
  // A result that is as it was made carries its figures. Those of an earlier revision are never shown.
  const measurements = knee.details ?? (settled === revision && !isPlaceholderData ? data : undefined)
  const [hidden, setHidden] = useState<number[]>([])
  useEffect(() => {
    if (!data) return undefined
    const title = data.thicknessReliable ? 'Thickness, mm' : 'Thickness, mm (unreliable)'
    const shown = data.maps.filter(({ bone }) => !hidden.includes(bone))
    if (shown.length > 0) showSurfaces(shown.map((map) => colouredByThickness(map, title)))
    return () => showSurfaces(undefined)
  }, [data, hidden])

  if (error) return <Warnings warnings={[error.message]} />
  if (!measurements) return <Loader size="sm" mx="auto" display="block" aria-label="Measuring" />
  return (
    <Stack gap="xs">
      <CompartmentTable {...measurements} />
      {!knee.details && <Warnings warnings={data?.warnings ?? []} />}
      <Text size="xs" c="dimmed">
        Thickness on the 3D bone. Hide one to see into the joint.
      </Text>
      <Chip.Group
        multiple
        value={BONE_NAMES.filter((_, bone) => !hidden.includes(bone))}
        onChange={(names) => setHidden([...BONE_NAMES.keys()].filter((bone) => !names.includes(BONE_NAMES[bone])))}
      >
        <Group gap={4}>
          {BONE_NAMES.map((name) => (
            <Chip key={name} value={name} size="xs" variant="light">
              {name}
            </Chip>
          ))}
        </Group>
      </Chip.Group>
    </Stack>
  )
}

function CompartmentTable({ side, compartments, thicknessReliable }: KneeMeasurements): ReactElement {
  const doubt = thicknessReliable ? '' : '*'
  return (
    <Table
      fz="xs"
      horizontalSpacing={2}
      verticalSpacing={3}
      aria-label="Cartilage by compartment"
      style={{ fontVariantNumeric: 'tabular-nums' }}
    >
      {!thicknessReliable && <Table.Caption ta="left">* Unreliable: the slices are too thick.</Table.Caption>}
      <Table.Thead>
        <Table.Tr>
          <Table.Th style={{ verticalAlign: 'top' }}>{side === 'left' ? 'Left' : 'Right'} knee</Table.Th>
          {[
            ['Volume', 'ml'],
            [`Thickness${doubt}`, 'mm'],
            [`Denuded${doubt}`, 'mm²'],
          ].map(([title, unit]) => (
            <Table.Th key={title} ta="right">
              {title}
              <Text inherit c="dimmed" fw={400}>
                {unit}
              </Text>
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {compartments.map(({ name, volumeMl, meanThicknessMm, denudedAreaMm2 }) => (
          <Table.Tr key={name}>
            <Table.Td>{name}</Table.Td>
            <Table.Td ta="right">{volumeMl.toFixed(2)}</Table.Td>
            <Table.Td ta="right">{meanThicknessMm.toFixed(2)}</Table.Td>
            <Table.Td ta="right">{denudedAreaMm2.toFixed(0)}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  )
}

function colouredByThickness({ positions, triangles, thicknessMm }: ThicknessMap, title: string): Surface {
  return {
    positions: new Float32Array(positions),
    triangles: new Uint32Array(triangles),
    colour: { values: thicknessMm.map((mm) => mm ?? NaN), title, range: [0, THICKEST_SHOWN_MM], scale: HEAT },
  }
}
