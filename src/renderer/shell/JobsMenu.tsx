import { Button, Loader, Popover, Stack, Text } from '@mantine/core'
import { IconListCheck } from '@tabler/icons-react'
import type { ReactElement } from 'react'
import { isActive, useJobs, type JobState } from '../api/jobs.ts'
import { JobProgress } from '../controls/JobProgress.tsx'
import { Message } from './Message.tsx'

const ENDINGS: Partial<Record<JobState['status'], string>> = { done: 'Done', cancelled: 'Cancelled' }

/** What is running, from any screen, and what has run. */
export function JobsMenu(): ReactElement {
  const jobs = useJobs((state) => state.jobs)
  const active = jobs.filter(isActive)
  const [first] = active
  const more = active.length > 1 ? ` +${active.length - 1}` : ''
  return (
    <Popover position="bottom-end" width="22rem" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <Button
          variant="subtle"
          color="gray"
          aria-label="Jobs"
          leftSection={first ? <Loader size="0.8rem" color="accent.4" /> : <IconListCheck size={16} />}
        >
          {first ? `${first.title} ${Math.round(100 * first.progress.fraction)}%${more}` : 'Jobs'}
        </Button>
      </Popover.Target>
      <Popover.Dropdown mah="70vh" p="sm" style={{ overflowY: 'auto' }} tabIndex={0}>
        <Stack gap="sm">
          {jobs.length === 0 && (
            <Text size="xs" c="dimmed">
              Nothing has run yet.
            </Text>
          )}
          {[...active, ...jobs.filter((job) => !isActive(job)).reverse()].map((job) => (
            <div key={job.id}>
              <Text size="xs" fw={600}>
                {job.title}
              </Text>
              {isActive(job) ? (
                <JobProgress job={job} />
              ) : (
                <Text size="xs" c={job.message ? 'red.4' : 'dimmed'} style={{ overflowWrap: 'anywhere' }}>
                  {job.message ? <Message text={job.message} /> : ENDINGS[job.status]}
                </Text>
              )}
            </div>
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  )
}
