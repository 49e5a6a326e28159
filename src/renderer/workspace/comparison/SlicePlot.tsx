import '@mantine/charts/styles.css'
import { AreaChart } from '@mantine/charts'
import { Button, Group, Text } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { useMemo, type ReactNode } from 'react'
import { ReferenceLine } from 'recharts'
import { disagreementPerSlice } from '../../../core/metrics/slices.ts'
import { DIFFERENCES } from '../../../core/pictures/difference.ts'
import { voxelVolumeMl } from '../../../core/volume/volume.ts'
import { formatValue, lengthUnit } from '../../shell/units.ts'
import { useWorkspace } from '../store.ts'
import classes from './comparison.module.css'
import { showDisagreement } from './difference.ts'
import type { Sides } from './sides.ts'

/** Counting goes through the whole volume, so it waits until strokes stop following each other. */
const PAUSE_MS = 300

const TICK = { fontSize: '0.75rem', fill: 'currentColor' }
const SERIES = (['onlyReference', 'onlyTest'] as const).map((name) => ({
  name,
  label: DIFFERENCES[name].name,
  color: DIFFERENCES[name].colour,
}))

export function SlicePlot({ reference, test, pairs }: Sides): ReactNode {
  const plane = useWorkspace((state) => state.plane)
  const inPixels = useWorkspace((state) => lengthUnit(state.series) === 'px')
  const a = useWorkspace((state) => state.documents.get(reference.id)?.map)
  const b = useWorkspace((state) => state.documents.get(test.id)?.map)
  const [edits] = useDebouncedValue(
    useWorkspace((state) => state.edits),
    PAUSE_MS,
  )
  const rows = useMemo(() => {
    if (!a || !b || edits === undefined) return []
    const { onlyReference, onlyTest } = disagreementPerSlice(a, b, pairs, plane.normal)
    const size = inPixels ? 1 : voxelVolumeMl(a)
    return Array.from(onlyTest, (count, at) => ({
      slice: at + 1,
      onlyReference: onlyReference[at] * size,
      onlyTest: count * size,
    }))
  }, [a, b, pairs, plane, edits, inPixels])

  const totals = rows.map(({ onlyReference, onlyTest }) => onlyReference + onlyTest)
  const worst = totals.indexOf(Math.max(...totals))
  const goTo = (index: number): void => a && b && showDisagreement(a, b, pairs, plane, index)
  return (
    <section className={classes.plot} aria-label="Disagreement per slice">
      <Group justify="space-between" wrap="nowrap" gap={4} mb={6}>
        <Text size="xs" fw={600} truncate>
          Disagreement per slice ({inPixels ? 'px' : 'ml'})
        </Text>
        <Button size="compact-xs" variant="default" flex="none" disabled={!totals[worst]} onClick={() => goTo(worst)}>
          Go to worst
        </Button>
      </Group>
      {rows.length > 1 && (
        <AreaChart
          flex={1}
          mih={0}
          data={rows}
          dataKey="slice"
          series={SERIES}
          type="stacked"
          curveType="step"
          withDots={false}
          withGradient={false}
          fillOpacity={0.85}
          strokeWidth={0}
          valueFormatter={formatValue}
          xAxisProps={{ minTickGap: 24, height: 'auto', tick: TICK }}
          yAxisProps={{ width: 'auto', tickCount: 3, tick: TICK }}
          areaChartProps={{
            title: 'Click to go to a slice',
            style: { cursor: 'pointer' },
            onClick: ({ activeLabel }) => activeLabel !== undefined && goTo(Number(activeLabel) - 1),
          }}
        >
          <SliceMarker />
        </AreaChart>
      )}
    </section>
  )
}

/** By itself, so that scrolling does not draw the whole plot again. */
function SliceMarker(): ReactNode {
  const slice = useWorkspace(({ cursor, plane }) => cursor[plane.normal])
  return <ReferenceLine x={slice + 1} stroke="var(--mantine-color-gray-3)" />
}
