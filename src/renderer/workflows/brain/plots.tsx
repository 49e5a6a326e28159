import '@mantine/charts/styles.css'
import { CompositeChart, LineChart } from '@mantine/charts'
import { Text } from '@mantine/core'
import type { ReactElement, ReactNode } from 'react'
import type { BrainDetails } from '../../../core/brain/report.ts'
import type { Label } from '../../../core/volume/labels.ts'
import { formatValue } from '../../shell/units.ts'

function Figure({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section aria-label={title}>
      <Text size="xs" fw={600} mb={6}>
        {title}
      </Text>
      {children}
    </section>
  )
}

export function ConvergencePlot({ title, values }: { title: string; values: readonly number[] }): ReactElement {
  const spansDecades = Math.min(...values) > 0 && Math.max(...values) > 30 * Math.min(...values)
  return (
    <Figure title={title}>
      <LineChart
        h="6.5rem"
        data={values.map((value, index) => ({ iteration: index + 1, value }))}
        dataKey="iteration"
        series={[{ name: 'value', label: title, color: 'accent.4' }]}
        curveType="linear"
        withDots={false}
        valueFormatter={formatValue}
        xAxisProps={{ minTickGap: 16 }}
        yAxisProps={{
          width: 40,
          domain: ['auto', 'auto'],
          ...(spansDecades && { scale: 'log', ticks: [0.1, 1, 10] }),
        }}
      />
    </Figure>
  )
}

/** Each label's voxels as an area, and its pure class as a Gaussian of the same height. */
export function HistogramPlot({
  details: { histogram, classes },
  labels,
}: {
  details: BrainDetails
  labels: readonly Label[]
}): ReactElement {
  const { first, binWidth, shares } = histogram
  const hasGaussians = classes[0].covariance.length > 0
  const rows = shares[0].map((_, bin) => {
    const intensity = first + (bin + 0.5) * binWidth
    const cells = classes.flatMap(({ mean, covariance }, k) => [
      [`voxels${k}`, shares[k][bin]],
      [
        `class${k}`,
        hasGaussians && Math.max(...shares[k]) * Math.exp((-0.5 * (intensity - mean[0]) ** 2) / covariance[0][0]),
      ],
    ])
    return { intensity, ...Object.fromEntries(cells) }
  })
  const series = classes.flatMap((_, k) => [
    { name: `voxels${k}`, color: labels[k].colour, type: 'area' as const },
    ...(hasGaussians
      ? [{ name: `class${k}`, color: labels[k].colour, type: 'line' as const, strokeDasharray: '3 2' }]
      : []),
  ])
  return (
    <Figure title={hasGaussians ? 'Histogram and fitted classes' : 'Histogram'}>
      <CompositeChart
        h="7.5rem"
        data={rows}
        dataKey="intensity"
        series={series}
        withDots={false}
        withYAxis={false}
        withTooltip={false}
        gridAxis="none"
        strokeWidth={1}
        xAxisProps={{ type: 'number', domain: ['auto', 'auto'], minTickGap: 12 }}
      />
    </Figure>
  )
}
