import { Button, Group, Progress, Stack, Text } from '@mantine/core'
import type { ReactElement } from 'react'
import { cancelJob, type JobState } from '../api/jobs.ts'

/** The stage and progress of a job, and a way to cancel it. Shows nothing without one. */
export function JobProgress({ job }: { job?: JobState }): ReactElement | null {
  if (!job) return null
  const { fraction, stage } = job.progress
  return (
    <Group gap="xs" wrap="nowrap">
      <Stack gap={4} flex={1} miw={0}>
        <Group justify="space-between" gap="xs" wrap="nowrap">
          <Text size="xs" truncate>
            {stage}
          </Text>
          <Text size="xs" c="dimmed">
            {Math.round(100 * fraction)}%
          </Text>
        </Group>
        <Progress value={100 * fraction} size="sm" color="accent.5" aria-label={job.title} transitionDuration={150} />
      </Stack>
      <Button variant="default" size="compact-xs" onClick={() => cancelJob(job.id)}>
        Cancel
      </Button>
    </Group>
  )
}
