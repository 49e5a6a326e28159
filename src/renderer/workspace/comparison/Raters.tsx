import { Alert, Button, Checkbox, Group, Loader, Modal, NativeSelect, Stack, Table, Text } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { useMutation } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import type { LabelAgreement } from '../../../core/metrics/consensus.ts'
import { changing } from '../../api/client.ts'
import type { Segmentation } from '../../api/library.ts'
import { Warnings } from '../../controls/Warnings.tsx'
import { Message } from '../../shell/Message.tsx'
import { editsSaved } from '../editing/label-document.ts'
import { useSavedQuery } from '../editing/use-saved-query.ts'
import { requestConsensus } from '../requests.ts'
import { openComparison } from '../segmentations.ts'
import { useWorkspace, workspace } from '../store.ts'
import classes from './comparison.module.css'

const FEWEST = 3

export function Raters(): ReactNode {
  const [opened, { open, close }] = useDisclosure()
  const seriesId = useWorkspace((state) => state.series.id)
  const candidates = useWorkspace((state) => state.segmentations).filter((one) => one.seriesId === seriesId)
  if (candidates.length < FEWEST) return null
  return (
    <>
      <Button size="xs" variant="default" flex="none" onClick={open}>
        All raters
      </Button>
      <Modal opened={opened} onClose={close} title="Agreement between raters" size="60rem">
        <Agreement seriesId={seriesId} candidates={candidates} onDone={close} />
      </Modal>
    </>
  )
}

function Agreement({
  seriesId,
  candidates,
  onDone,
}: {
  seriesId: string
  candidates: Segmentation[]
  onDone(): void
}): ReactNode {
  // An earlier consensus is no rater: it would vote for itself.
  const [chosen, setChosen] = useState(
    candidates.filter(({ origin, run }) => origin !== 'automatic' || run).map(({ id }) => id),
  )
  const [structure, setStructure] = useState('')
  const raters = candidates.filter(({ id }) => chosen.includes(id))
  const ids = raters.length < FEWEST ? [] : raters.map(({ id }) => id)
  const { data, error, updating } = useSavedQuery(['agreement'], ids, 0, (signal) => requestConsensus({ ids }, signal))
  const store = useMutation({
    mutationFn: () => changing(editsSaved().then(() => requestConsensus({ ids, storeOn: seriesId }))),
    onSuccess({ stored }) {
      const test = workspace().comparison?.test
      if (stored && test) openComparison(stored.id, test)
      onDone()
    },
  })
  const failure = error ?? store.error
  const label = data?.labels.find((one) => String(one.label) === structure) ?? data?.labels[0]
  return (
    <Stack gap="sm">
      <Checkbox.Group label="Raters" size="xs" value={chosen} onChange={setChosen}>
        <Group gap="md" mt={4}>
          {candidates.map(({ id, name }) => (
            <Checkbox key={id} value={id} label={name} />
          ))}
        </Group>
      </Checkbox.Group>
      {ids.length === 0 && <Text size="xs">Choose at least three.</Text>}
      {failure && (
        <Alert color="red">
          <Message text={failure.message} />
        </Alert>
      )}
      {updating && <Loader size="sm" color="gray" mx="auto" my="xl" role="status" aria-label="Finding the consensus" />}
      {data && label && (
        <>
          <Warnings warnings={data.warnings} />
          <NativeSelect
            size="xs"
            w="16rem"
            label="Structure"
            data={data.labels.map((one) => ({ value: String(one.label), label: one.name }))}
            value={String(label.label)}
            onChange={({ target }) => setStructure(target.value)}
          />
          <Matrix raters={raters} label={label} />
          <Spread raters={raters} label={label} />
        </>
      )}
      <Group justify="space-between" wrap="nowrap">
        <Text size="xs" c="dimmed">
          STAPLE estimates the likeliest true segmentation, and weighs each rater by how well they agree with it. To
          judge an automatic result against people alone, leave it out of the consensus.
        </Text>
        <Button
          size="xs"
          flex="none"
          disabled={ids.length === 0}
          loading={store.isPending}
          onClick={() => store.mutate()}
        >
          Keep the consensus and compare
        </Button>
      </Group>
    </Stack>
  )
}

interface Figures {
  raters: Segmentation[]
  label: LabelAgreement
}

const figure = (value: number | null): string => value?.toFixed(3) ?? '-'

function Matrix({ raters, label }: Figures): ReactNode {
  return (
    <Table className={classes.table} withTableBorder style={{ whiteSpace: 'normal' }}>
      <Table.Thead>
        <Table.Tr>
          {['Dice', ...raters.map(({ name }) => name), 'Consensus', 'STAPLE sensitivity'].map((heading, column) => (
            <Table.Th key={column} data-group-start={column === raters.length + 1 || undefined}>
              {heading}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {raters.map(({ id, name }, row) => (
          <Table.Tr key={id}>
            <Table.Th scope="row">{name}</Table.Th>
            {label.pairwiseDice[row].map((dice, column) => (
              <Table.Td key={column}>{column !== row && figure(dice)}</Table.Td>
            ))}
            <Table.Td data-group-start>{figure(label.diceWithConsensus[row])}</Table.Td>
            <Table.Td>{figure(label.sensitivity[row])}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  )
}

/** Sets each automatic result against the range of agreement between the other segmentations. */
function Spread({ raters, label: { pairwiseDice } }: Figures): ReactNode {
  const { automatic = [], others = [] } = Object.groupBy(raters.keys(), (at) =>
    raters[at].origin === 'automatic' ? 'automatic' : 'others',
  )
  const against = (row: number): number[] =>
    others.flatMap((column) => (column === row ? [] : (pairwiseDice[row][column] ?? [])))
  const range = (values: number[]): string =>
    [...new Set([Math.min(...values), Math.max(...values)].map(figure))].join(' to ')
  const between = others.flatMap(against)
  if (between.length === 0) return null
  return (
    <Text size="sm">
      Dice between the manual and imported ones: <b>{range(between)}</b>.
      {automatic
        .filter((row) => against(row).length > 0)
        .map((row) => (
          <span key={row}>
            {' '}
            {raters[row].name} against them: <b>{range(against(row))}</b>.
          </span>
        ))}
    </Text>
  )
}
