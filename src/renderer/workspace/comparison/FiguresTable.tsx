import { Alert, Center, ColorSwatch, Group, Loader, Table, Text, Tooltip, UnstyledButton } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Comparison, LabelComparison } from '../../../core/metrics/comparison.ts'
import { formatFigure, metricsIn, type MetricDefinition } from '../../../core/metrics/definitions.ts'
import type { LabelPair } from '../../../core/metrics/pairing.ts'
import { Warnings } from '../../controls/Warnings.tsx'
import type { SavedQuery } from '../editing/use-saved-query.ts'
import { useWorkspace } from '../store.ts'
import { lengthUnit } from '../units.ts'
import classes from './comparison.module.css'
import { focusOn } from './sides.ts'

export function FiguresTable({
  data,
  error,
  updating,
  focus,
  measuring,
}: SavedQuery<Comparison> & { focus?: LabelPair; measuring: boolean }): ReactNode {
  const unscaled = useWorkspace((state) => lengthUnit(state.series) === 'px')
  if (error)
    return (
      <Alert color="red" radius={0} title="These two cannot be compared">
        {error.message}
      </Alert>
    )
  if (!data) {
    return (
      <Center>
        <Loader size="sm" color="gray" role="status" aria-label="Comparing" />
      </Center>
    )
  }
  const metrics = metricsIn(data.labels)
  const scale = unscaled ? ['The image has no scale: a pixel counts as 1 mm, and 1,000 pixels as 1 ml.'] : []
  return (
    <section className={classes.figures} aria-label="Figures" aria-busy={updating}>
      <Warnings warnings={[...data.warnings, ...scale]} />
      <Table className={classes.table} horizontalSpacing={6} verticalSpacing={4} highlightOnHover stickyHeader>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>
              <Group gap={6} wrap="nowrap">
                Label
                {(updating || measuring) && (
                  <Loader size="0.7rem" color="gray" role="status" aria-label="Updating the figures" />
                )}
              </Group>
            </Table.Th>
            {metrics.map((metric, column) => (
              <Table.Th key={metric.key} data-group-start={startsGroup(metrics, column)}>
                <Tooltip
                  label={metric.definition}
                  multiline
                  w="17rem"
                  events={{ hover: true, focus: true, touch: true }}
                >
                  <UnstyledButton className={classes.term}>
                    {metric.title} <small>{metric.unit}</small>
                  </UnstyledButton>
                </Tooltip>
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {data.labels.map((row) => (
            <Row
              key={JSON.stringify(row.pair)}
              row={row}
              metrics={metrics}
              focused={JSON.stringify(row.pair) === JSON.stringify(focus)}
            />
          ))}
        </Table.Tbody>
      </Table>
      {data.labels.length === 0 && (
        <Text size="xs" c="dimmed" p="xs">
          There is nothing to compare: neither side has any voxels of the matched labels.
        </Text>
      )}
    </section>
  )
}

const startsGroup = (metrics: MetricDefinition[], column: number): true | undefined =>
  metrics[column].group !== metrics[column - 1]?.group || undefined

function Row({
  row,
  metrics,
  focused,
}: {
  row: LabelComparison
  metrics: MetricDefinition[]
  focused: boolean
}): ReactNode {
  return (
    <Table.Tr
      data-active={focused || undefined}
      style={{ cursor: 'pointer' }}
      onClick={() => focusOn(focused ? undefined : row.pair)}
    >
      <Table.Th scope="row">
        <UnstyledButton
          fz="inherit"
          aria-pressed={focused}
          title={focused ? 'Show all labels' : 'Show only this label'}
        >
          <Group component="span" gap={6} wrap="nowrap">
            <ColorSwatch component="span" color={row.colour} size="0.7rem" radius={3} withShadow={false} />
            {row.name}
            {row.missing && (
              <Text span inherit c="yellow.4">
                missing in {row.missing}
              </Text>
            )}
          </Group>
        </UnstyledButton>
      </Table.Th>
      {metrics.map((metric, column) => (
        <Table.Td
          key={metric.key}
          data-group-start={startsGroup(metrics, column)}
          fw={metric.key === 'dice' ? 700 : undefined}
        >
          {formatFigure(row, metric)}
        </Table.Td>
      ))}
    </Table.Tr>
  )
}
