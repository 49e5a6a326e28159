import { Button, ColorSwatch, Group, Modal, NativeSelect, Stack, Table, Text } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import type { ReactNode } from 'react'
import type { LabelPair } from '../../../core/metrics/pairing.ts'
import { changeComparison, type Side, type Sides } from './sides.ts'

const OTHER = { reference: 'test', test: 'reference' } as const

/** Takes a label out of its pair, and puts it with `partner` of the other side, or by itself. */
function rematch(pairs: LabelPair[], side: Side, value: number, partner?: number): LabelPair[] {
  const other = OTHER[side]
  const moved = pairs.map((pair) => {
    const rest = pair[side].filter((kept) => kept !== value)
    return { ...pair, [side]: partner !== undefined && pair[other].includes(partner) ? [...rest, value] : rest }
  })
  if (partner === undefined) moved.push({ reference: [], test: [], [side]: [value] })
  // Labels stay merged only while they have a partner.
  return moved.flatMap((pair) =>
    pair.reference.length > 0 && pair.test.length > 0
      ? pair
      : [
          ...pair.reference.map((one) => ({ reference: [one], test: [] })),
          ...pair.test.map((one) => ({ reference: [], test: [one] })),
        ],
  )
}

export function LabelMatching(sides: Sides): ReactNode {
  const [opened, { open, close }] = useDisclosure()
  return (
    <>
      <Button size="xs" variant="default" flex="none" onClick={open}>
        Match labels
      </Button>
      <Modal opened={opened} onClose={close} title="Match labels" size="56rem">
        <Stack gap="sm">
          <Text size="xs" c="dimmed">
            Labels are matched by name, then by number. Give several the same partner to compare them as one structure.
          </Text>
          <Group align="start" grow gap="xl">
            <Partners side="reference" {...sides} />
            <Partners side="test" {...sides} />
          </Group>
          <Group justify="end" gap="xs">
            <Button size="xs" variant="default" onClick={() => changeComparison({ pairs: undefined })}>
              Reset
            </Button>
            <Button size="xs" onClick={close}>
              Done
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  )
}

function Partners({ side, pairs, ...both }: Sides & { side: Side }): ReactNode {
  const other = OTHER[side]
  const choices = both[other].labels.map(({ value, name }) => ({ value: String(value), label: `${value} · ${name}` }))
  // A label added since the matching was set belongs to no pair yet.
  const unpaired = both[other].labels.filter(({ value }) => !pairs.some((pair) => pair[other].includes(value)))
  const all = [...pairs, ...unpaired.map(({ value }) => ({ reference: [], test: [], [other]: [value] }))]
  return (
    <Table fz="xs" verticalSpacing={3} horizontalSpacing={4} layout="fixed">
      <Table.Thead>
        <Table.Tr>
          <Table.Th>In the {side}</Table.Th>
          <Table.Th>is, in the {other}</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {both[side].labels.map(({ value, name, colour }) => (
          <Table.Tr key={value}>
            <Table.Td>
              <Group gap={6} wrap="nowrap">
                <ColorSwatch color={colour} size="0.7rem" radius={3} withShadow={false} />
                {value} · {name}
              </Group>
            </Table.Td>
            <Table.Td>
              <NativeSelect
                size="xs"
                aria-label={`Partner of the ${side}'s ${name}`}
                data={[{ value: '', label: 'Missing' }, ...choices]}
                value={String(pairs.find((pair) => pair[side].includes(value))?.[other][0] ?? '')}
                onChange={({ target }) =>
                  changeComparison({ pairs: rematch(all, side, value, Number(target.value) || undefined) })
                }
              />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  )
}
