import { ColorSwatch, Group, Table } from '@mantine/core'
import type { ReactElement } from 'react'
import type { StructureTable as Figures } from '../../formats/cohort-table.ts'

export function StructureTable({ headings, rows }: Figures): ReactElement | null {
  if (rows.length === 0) return null
  return (
    <Table fz="xs" verticalSpacing={3} horizontalSpacing={4} maw="52rem" tabularNums>
      <Table.Thead>
        <Table.Tr>
          {headings.map((heading, column) => (
            <Table.Th key={heading} ta={column > 0 ? 'right' : undefined}>
              {heading}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map(({ name, colour, cells }) => (
          <Table.Tr key={name}>
            <Table.Td>
              <Group gap={6} wrap="nowrap">
                <ColorSwatch color={colour} size="0.7rem" radius={3} withShadow={false} />
                {name}
              </Group>
            </Table.Td>
            {cells.map((cell, column) => (
              <Table.Td key={column} ta="right">
                {cell}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  )
}
