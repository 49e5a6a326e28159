import { Button, Group, Modal, Stack, Table, Text } from '@mantine/core'
import type { ReactElement } from 'react'
import { useAllSeries } from '../api/library.ts'
import { Message } from '../shell/Message.tsx'
import { scanName, useIdentityHidden } from '../shell/privacy.ts'
import { countOf } from './format.ts'
import { summaryOf, useImport } from './importing.ts'

const MOST_ROWS = 300

/** Lists what an import was unsure of or left out, and why. */
export function ImportReportDialog(): ReactElement | undefined {
  const report = useImport((state) => state.report)
  const { data: library } = useAllSeries(Boolean(report?.doubtful.length))
  const hidden = useIdentityHidden()
  if (!report) return undefined
  const doubtful = report.doubtful.map(({ path, seriesId, reason }) => {
    const series = library?.find(({ id }) => id === seriesId)
    return { path, reason: series ? `On ${scanName(series, hidden)}. ${reason}` : reason }
  })
  const close = (): void => useImport.setState({ report: undefined })
  const duplicates = report.duplicates.map(({ path }) => ({ path, reason: 'already in the library' }))
  // A hundred files of a viewer program must not bury the one damaged slice, so rare reasons come first.
  const byReason = [...Map.groupBy([...report.skipped, ...duplicates], ({ reason }) => reason).values()]
  const rows = byReason.sort((a, b) => a.length - b.length).flat()
  return (
    <Modal opened onClose={close} title={summaryOf(report)} size="52rem">
      <Stack gap="xs">
        {doubtful.length > 0 && (
          <>
            <Text size="sm" c="yellow.4">
              {countOf(doubtful.length, 'mask')} may be on the wrong scan.
            </Text>
            <Files rows={doubtful} />
          </>
        )}
        {rows.length > 0 && (
          <>
            <Text size="sm">{countOf(rows.length, 'item was', 'items were')} left out.</Text>
            <Files rows={rows} />
          </>
        )}
        <Group justify="flex-end">
          <Button data-autofocus onClick={close}>
            Done
          </Button>
        </Group>
      </Stack>
    </Modal>
  )
}

function Files({ rows }: { rows: { path: string; reason: string }[] }): ReactElement {
  const hidden = useIdentityHidden()
  return (
    <Table.ScrollContainer type="native" minWidth={0} maxHeight="35vh" tabIndex={0}>
      <Table stickyHeader fz="xs" layout="fixed" style={{ overflowWrap: 'anywhere' }}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>File</Table.Th>
            <Table.Th>Why</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.slice(0, MOST_ROWS).map(({ path, reason }, index) => (
            <Table.Tr key={index}>
              <Table.Td title={hidden ? undefined : path}>
                {hidden ? 'Hidden' : path.split(/[\\/]/).slice(-3).join('/')}
              </Table.Td>
              <Table.Td>
                <Message text={reason} />
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
        {rows.length > MOST_ROWS && <Table.Caption>And {rows.length - MOST_ROWS} more.</Table.Caption>}
      </Table>
    </Table.ScrollContainer>
  )
}
