import { useCallback, useState } from 'react'
import { create } from 'zustand'
import type jobsFeature from '../../service/features/jobs.ts'
import type { JobState, JobTicket } from '../../service/jobs/queue.ts'
import { showError } from '../shell/notify.ts'
import { featureClient, json, refreshLibrary } from './client.ts'

export type { JobState }

const RECONNECT_MS = 2000
const client = featureClient<typeof jobsFeature>('jobs')

/** Every job of the service, oldest first. */
export const useJobs = create<{ jobs: JobState[]; connected: boolean }>(() => ({ jobs: [], connected: true }))

export function isActive({ status }: JobState): boolean {
  return status === 'waiting' || status === 'running'
}

/** Jobs whose failure the screen that started them will show. */
const awaited = new Set<string>()

function receive(jobs: JobState[]): void {
  const wasActive = new Set(useJobs.getState().jobs.flatMap((job) => (isActive(job) ? job.id : [])))
  useJobs.setState({ jobs, connected: true })
  // These were started before a reload, or in another tab.
  for (const job of jobs.filter((job) => !isActive(job) && wasActive.has(job.id) && !awaited.has(job.id))) {
    if (job.status === 'failed') showError(`${job.title} failed`, job.message)
    void refreshLibrary()
  }
}

/** Keeps `useJobs` current for as long as the page lives. */
export async function followJobs(): Promise<never> {
  for (;;) {
    try {
      let pending = ''
      const reader = (await client.stream.$get()).body!.pipeThrough(new TextDecoderStream()).getReader()
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        const lines = (pending + read.value).split('\n')
        pending = lines.pop()!
        for (const line of lines) receive(JSON.parse(line))
      }
    } catch {
      useJobs.setState({ connected: false })
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS))
  }
}

export function cancelJob(id: string): void {
  client[':id'].cancel.$post({ param: { id } }).catch((error) => showError('The job could not be cancelled', error))
}

function endOf(id: string): Promise<JobState> {
  return new Promise((resolve) => {
    const unsubscribe = useJobs.subscribe(look)
    function look(): void {
      const job = useJobs.getState().jobs.find((job) => job.id === id)
      if (!job || isActive(job)) return
      unsubscribe()
      resolve(job)
    }
    look()
  })
}

/** The answer of a route that starts a job. */
type Started<Result> = Promise<{ json(): Promise<JobTicket<Result>> }>

/**
 * Follows a job to its end. Resolves to its result, once the records on screen show it, or to undefined if it was
 * cancelled. Rejects with a message for the user if it failed.
 */
export async function resultOf<Result>(
  started: Started<Result>,
  onStart?: (id: string) => void,
): Promise<Result | undefined> {
  const { jobId: id } = await (await started).json()
  awaited.add(id)
  onStart?.(id)
  const { status, message } = await endOf(id)
  awaited.delete(id)
  const [answer] = await Promise.all([json(client[':id'].result.$get({ param: { id } })), refreshLibrary()])
  if (status === 'failed') throw new Error(message)
  return status === 'done' ? (answer.result as Result) : undefined
}

export interface JobHandle {
  /** Resolves to the job's result, or to undefined if it was cancelled or failed. A failure is shown to the user. */
  start<Result>(started: Started<Result>): Promise<Result | undefined>
  /** While the job waits or runs. */
  state?: JobState
  busy: boolean
}

/** For a panel that starts one job at a time. With `match`, it also picks up a job that was started earlier. */
export function useJob(match?: { title: string; seriesId?: string }): JobHandle {
  const [id, setId] = useState<string>()
  const [starting, setStarting] = useState(false)
  const isOurs = (job: JobState): boolean =>
    job.id === id || (job.title === match?.title && job.seriesId === match.seriesId)
  const state = useJobs(({ jobs }) => jobs.find((job) => isActive(job) && isOurs(job)))
  const start = useCallback(async <Result>(started: Started<Result>) => {
    let jobId: string | undefined
    setStarting(true)
    return resultOf(started, (id) => setId((jobId = id)))
      .catch((error) => {
        const title = useJobs.getState().jobs.find((job) => job.id === jobId)?.title
        return void showError(title ? `${title} failed` : 'The job could not start', error)
      })
      .finally(() => setStarting(false))
  }, [])
  return { start, state, busy: starting || state !== undefined }
}
