import { Badge, Button, Group, Image, Pagination, Paper, SimpleGrid, Stack, Text, Title } from '@mantine/core'
import { useState, type ReactElement } from 'react'
import { apiUrl, changing } from '../api/client.ts'
import { isActive, useJob, useJobs } from '../api/jobs.ts'
import { JobProgress } from '../controls/JobProgress.tsx'
import { Warnings } from '../controls/Warnings.tsx'
import { Facts } from '../library/Facts.tsx'
import { openSeries } from '../shell/navigation.ts'
import { reporting } from '../shell/notify.ts'
import { useIdentityHidden } from '../shell/privacy.ts'
import { client, useSummary, type QueuedBatch, type SubjectCardFacts } from './api.ts'
import { StructureTable } from './StructureTable.tsx'

const PAGE_SIZE = 48
const STATUS_COLOURS = { done: 'teal', failed: 'red', waiting: 'gray', running: 'accent' }

/** A batch's progress, and its subjects with the most doubtful first. */
export function BatchResults({ batch }: { batch: QueuedBatch }): ReactElement {
  const param = { id: batch.id }
  const job = useJobs(({ jobs }) => jobs.find(({ id }) => id === batch.jobId))
  const running = job !== undefined && isActive(job)
  const { data: summary, error } = useSummary(batch.id, running)
  const hidden = useIdentityHidden()
  const [page, setPage] = useState(1)
  const subjects = summary?.subjects ?? []
  const count = (wanted: string): number => subjects.filter(({ status }) => status === wanted).length
  const unfinished = summary === null || count('done') < subjects.length
  return (
    <Stack flex={1} miw={0} gap="sm" p="sm" style={{ overflowY: 'auto' }}>
      <Group gap="xs">
        <Title order={2} fz="md" role="status" mr="auto">
          {summary ? `${count('done')} of ${subjects.length} done` : 'Not started'}
          {count('failed') > 0 && `, ${count('failed')} failed`}
        </Title>
        {!running && unfinished && (
          <Button
            onClick={() => reporting('The batch was not resumed', changing(client[':id'].resume.$post({ param })))}
          >
            {count('waiting') > 0 ? 'Resume' : 'Try again'}
          </Button>
        )}
        <Button
          variant="default"
          title="Its results stay in their folder"
          onClick={() => reporting('The batch was not removed', changing(client[':id'].$delete({ param })))}
        >
          Remove from the queue
        </Button>
      </Group>
      {running && <JobProgress job={job} />}
      <Warnings warnings={[job?.message, error?.message].filter((message) => message !== undefined)} />
      {!hidden && (
        <Facts
          facts={{
            Subjects: batch.input,
            References: batch.references,
            Table: summary?.table,
            Means: summary?.statistics,
            'Contact sheet': summary?.contactSheet,
          }}
        />
      )}
      {summary?.overall && <StructureTable {...summary.overall} />}
      <SimpleGrid minColWidth="21rem" spacing="sm">
        {subjects.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((subject) => (
          <SubjectCard key={subject.key} batchId={batch.id} subject={subject} />
        ))}
      </SimpleGrid>
      <Pagination
        size="sm"
        hideWithOnePage
        withControls={false}
        total={Math.ceil(subjects.length / PAGE_SIZE)}
        value={page}
        onChange={setPage}
      />
    </Stack>
  )
}

function SubjectCard({ batchId, subject }: { batchId: string; subject: SubjectCardFacts }): ReactElement {
  const { key, status, planes, doubts } = subject
  const hidden = useIdentityHidden()
  const name = hidden ? `Subject ${key.slice(0, 5).toUpperCase()}` : subject.id
  const job = useJob()
  async function review(): Promise<void> {
    const adopted = await job.start(client[':id'].subjects[':key'].import.$post({ param: { id: batchId, key } }))
    if (adopted) openSeries(adopted.seriesId, adopted.segmentationId)
  }
  return (
    <Paper component="article" aria-label={name} withBorder p="xs" bg="dark.8">
      <Stack gap="xs">
        <Group gap="xs" wrap="nowrap">
          <Text size="sm" fw={600} truncate>
            {name}
          </Text>
          <Badge color={STATUS_COLOURS[status]} flex="none" mr="auto">
            {status}
          </Badge>
          {status === 'done' && (
            <Button variant="default" size="compact-xs" flex="none" loading={job.busy} onClick={review}>
              Review
            </Button>
          )}
        </Group>
        {planes.length > 0 && (
          <Group gap={2} grow bg="black" wrap="nowrap">
            {planes.map((plane) => (
              <Image
                key={plane}
                src={apiUrl(`batches/${batchId}/subjects/${key}/${plane}`)}
                alt={`The ${plane} plane`}
                h="7.5rem"
                fit="contain"
                loading="lazy"
              />
            ))}
          </Group>
        )}
        <StructureTable {...subject.figures} />
        <Warnings warnings={doubts} />
      </Stack>
    </Paper>
  )
}
