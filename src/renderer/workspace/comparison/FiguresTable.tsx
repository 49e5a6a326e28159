import { Alert, Center, ColorSwatch, Group, Loader, Table, Text, Tooltip, UnstyledButton } from '@mantine/core'
import type { ReactNode } from 'react'
import type { LabelPair } from '../../../core/metrics/pairing.ts'
import { Warnings } from '../../controls/Warnings.tsx'
import { Message } from '../../shell/Message.tsx'
import type { SavedQuery } from '../editing/use-saved-query.ts'
import type { Figures } from '../requests.ts'
import classes from './comparison.module.css'
import { focusOn } from './sides.ts'

export function FiguresTable({
  data,
  error,
  updating,
  focus,
  measuring,
}: SavedQuery<Figures> & { focus?: LabelPair; measuring: boolean }): ReactNode {
  if (error)
    return (
      <Alert color="red" radius={0} title="These two cannot be compared">
        <Message text={error.message} />
      </Alert>
    )
  if (!data) {
    return (
      <Center>
        <Loader size="sm" color="gray" role="status" aria-label="Comparing" />
      </Center>
    )
  }
  // Side by side they would not fit the screen.
  const { lesions = [], others = [] } = Object.groupBy(data.columns, ({ group }) =>
    group === 'lesions' ? group : 'others',
  )
  return (
    <section className={classes.figures} aria-label="Figures" aria-busy={updating}>
      <Warnings warnings={data.warnings} />
      <Block columns={others} labels={data.labels} focus={focus} busy={updating || measuring} />
      {lesions.length > 0 && <Block columns={lesions} labels={data.labels} focus={focus} />}
      {data.labels.length === 0 && (
        <Text size="xs" c="dimmed" p="xs">
          There is nothing to compare: neither side has any voxels of the matched labels.
        </Text>
      )}
    </section>
  )
}

function Block({
  columns,
  labels,
  focus,
  busy,
}: Omit<Figures, 'warnings'> & { focus?: LabelPair; busy?: boolean }): ReactNode {
  return (
    <Table className={classes.table} horizontalSpacing={6} verticalSpacing={4} mb="xs" highlightOnHover stickyHeader>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>
            <Group gap={6} wrap="nowrap">
              Label
              {busy && <Loader size="0.7rem" color="gray" role="status" aria-label="Updating the figures" />}
            </Group>
          </Table.Th>
          {columns.map((metric, column) => (
            <Table.Th key={metric.key} data-group-start={startsGroup(columns, column)}>
              <Tooltip label={metric.definition} multiline w="17rem" events={{ hover: true, focus: true, touch: true }}>
                <UnstyledButton className={classes.term}>
                  {metric.title} <small>{metric.unit}</small>
                </UnstyledButton>
              </Tooltip>
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {labels.map((row) => (
          <Row
            key={JSON.stringify(row.pair)}
            row={row}
            columns={columns}
            focused={JSON.stringify(row.pair) === JSON.stringify(focus)}
          />
        ))}
      </Table.Tbody>
    </Table>
  )
}

const startsGroup = (columns: Figures['columns'], at: number): true | undefined =>
  columns[at].group !== columns[at - 1]?.group || undefined

interface RowProps extends Pick<Figures, 'columns'> {
  row: Figures['labels'][number]
  focused: boolean
}

function Row({ row, columns, focused }: RowProps): ReactNode {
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
      {columns.map((metric, column) => (
        <Table.Td
          key={metric.key}
          data-group-start={startsGroup(columns, column)}
          fw={metric.key === 'dice' ? 700 : undefined}
        >
          {row.cells[metric.key]}
        </Table.Td>
      ))}
    </Table.Tr>
  )
}
