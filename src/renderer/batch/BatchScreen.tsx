import { Button, Center, Flex, Loader, NavLink, Stack, Text, Title } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import { useState, type ReactElement } from 'react'
import { isActive, useJobs } from '../api/jobs.ts'
import { dateAndTime } from '../library/format.ts'
import { useIdentityHidden } from '../shell/privacy.ts'
import { useBatches, type QueuedBatch } from './api.ts'
import { BatchResults } from './BatchResults.tsx'
import { NewBatchDialog, WORKFLOWS } from './NewBatchDialog.tsx'

export function BatchScreen(): ReactElement {
  const { data: batches } = useBatches()
  const [selectedId, setSelectedId] = useState<string>()
  const [adding, setAdding] = useState(false)
  const selected = batches?.find(({ id }) => id === selectedId) ?? batches?.at(-1)
  const newButton = (
    <Button flex="none" leftSection={<IconPlus size={16} />} onClick={() => setAdding(true)}>
      New batch…
    </Button>
  )
  function onDialogClose(startedId?: string): void {
    setAdding(false)
    setSelectedId(startedId ?? selectedId)
  }
  return (
    <Flex flex={1} miw={0}>
      {batches?.length === 0 && (
        <Center flex={1}>
          <Stack align="center" gap="sm" w="30rem" ta="center">
            <Title order={2} fz="xl">
              Segment a cohort
            </Title>
            <Text size="sm" c="dimmed">
              Run one workflow over a folder of subjects, a BIDS tree or a CSV list. You get one table of volumes, and
              every subject in pictures with the doubtful ones first. A batch that is interrupted can be resumed.
            </Text>
            {newButton}
          </Stack>
        </Center>
      )}
      {selected && (
        <>
          <Stack
            component="nav"
            aria-label="Batches"
            w="17rem"
            flex="none"
            gap="xs"
            p="sm"
            bg="dark.8"
            style={{ overflowY: 'auto' }}
          >
            {newButton}
            {batches!.toReversed().map((batch) => (
              <BatchLink
                key={batch.id}
                batch={batch}
                active={batch === selected}
                onClick={() => setSelectedId(batch.id)}
              />
            ))}
          </Stack>
          <BatchResults key={selected.id} batch={selected} />
        </>
      )}
      {adding && <NewBatchDialog onClose={onDialogClose} />}
    </Flex>
  )
}

function BatchLink({ batch, active, onClick }: { batch: QueuedBatch; active: boolean; onClick(): void }): ReactElement {
  const job = useJobs(({ jobs }) => jobs.find(({ id }) => id === batch.jobId))
  const cohort = useIdentityHidden() ? '' : `: ${batch.input.split(/[\\/]/).at(-1)}`
  return (
    <NavLink
      {...{ active, onClick }}
      component="button"
      noWrap
      bdrs="sm"
      label={WORKFLOWS[batch.workflow].title + cohort}
      description={
        job && isActive(job) ? (job.status === 'waiting' ? 'Waiting' : 'Running') : dateAndTime(batch.createdAt)
      }
      rightSection={job?.status === 'running' && <Loader size="0.8rem" color="accent.4" />}
    />
  )
}
