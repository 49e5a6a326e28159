import { ColorSwatch, Group, Table } from '@mantine/core'
import type { ReactElement } from 'react'
import type { SubjectCardFacts } from './api.ts'
import { meanAndSpread } from './mean-and-spread.ts'

const COLUMNS = [
  { key: 'volumeMl', title: 'Volume, ml', digits: 2 },
  { key: 'thicknessMm', title: 'Thickness, mm', digits: 2 },
  { key: 'dice', title: 'Dice', digits: 3 },
  { key: 'hd95Mm', title: 'HD95, mm', digits: 2, cohortOnly: true },
  { key: 'assdMm', title: 'Mean distance, mm', digits: 2, cohortOnly: true },
] as const

/** The figures of each structure: of one subject, or their mean and spread over several. */
export function StructureTable({ subjects }: { subjects: readonly SubjectCardFacts[] }): ReactElement | null {
  const structures = subjects.flatMap((subject) => subject.structures)
  if (structures.length === 0) return null
  const cohort = subjects.length > 1
  const columns = COLUMNS.filter(
    (column) => (cohort || !('cohortOnly' in column)) && structures.some((one) => typeof one[column.key] === 'number'),
  )
  return (
    <Table fz="xs" verticalSpacing={3} horizontalSpacing={4} maw="52rem" tabularNums>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>{cohort ? `Mean ± SD of ${subjects.length} subjects` : 'Structure'}</Table.Th>
          {columns.map(({ title }) => (
            <Table.Th key={title} ta="right">
              {title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {Array.from(
          Map.groupBy(structures, ({ name }) => name),
          ([name, rows]) => (
            <Table.Tr key={name}>
              <Table.Td>
                <Group gap={6} wrap="nowrap">
                  <ColorSwatch color={rows[0].colour} size="0.7rem" radius={3} withShadow={false} />
                  {name}
                </Group>
              </Table.Td>
              {columns.map(({ key, digits }) => (
                <Table.Td key={key} ta="right">
                  {meanAndSpread(
                    subjects.map((_, index) => rows[index]?.[key]),
                    digits,
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ),
        )}
      </Table.Tbody>
    </Table>
  )
}
