import { randomUUID } from 'node:crypto'
import type { Progress, ReportProgress } from '../../core/progress.ts'
import type { Library } from '../../library/library.ts'
import { messageOf } from '../errors.ts'
import type { Host } from '../host.ts'
import { Lane } from './lane.ts'
import { LibraryJob } from './library-job.ts'
import { SpareSolver } from './solver.ts'

const MOST_ENDED_JOBS = 30
/** Long enough to stay warm from one stroke's comparison to the next. */
const QUICK_KEEP_MS = 20_000

export interface JobAbout {
  /** For the user, with no patient details. */
  title: string
  seriesId?: string
  /** Each lane runs one job at a time, so that importing and exporting go on beside a solver or a cohort. */
  lane?: 'solve' | 'files' | 'cohort'
}

export interface JobState extends JobAbout {
  id: string
  status: 'waiting' | 'running' | 'done' | 'failed' | 'cancelled'
  progress: Progress
  /** Why it failed. */
  message?: string
}

/** What a route answers when it starts a job. `result` is never sent: it carries the type to the page. */
export interface JobTicket<Result> {
  jobId: string
  result?: Result
}

type Work<Result> = (job: LibraryJob) => Promise<Result>

interface QuickOptions {
  lane?: 'quick' | 'surfaces'
  signal?: AbortSignal
  /** Drops the earlier work for the same part of the screen. Electron does not report an abandoned request. */
  replaces?: string
}

type LaneName = NonNullable<JobAbout['lane'] | QuickOptions['lane']>

interface Entry {
  state: JobState
  abort: AbortController
  outcome: Promise<unknown>
}

export class JobQueue {
  readonly #library: Library
  readonly #spare: SpareSolver
  readonly #lanes: Record<LaneName, Lane>
  readonly #entries = new Map<string, Entry>()
  readonly #latest = new Map<string, AbortController>()
  readonly #closing = new AbortController()
  #change = Promise.withResolvers<void>()

  constructor(library: Library, host: Host) {
    this.#library = library
    this.#spare = new SpareSolver(host)
    const lane = (keepMs = 0): Lane => new Lane(this.#spare, keepMs)
    this.#lanes = {
      solve: lane(),
      files: lane(),
      cohort: lane(),
      quick: lane(QUICK_KEEP_MS),
      surfaces: lane(QUICK_KEEP_MS),
    }
    this.#spare.prepare()
  }

  /** Queues work that the user can follow and cancel. Its result must be JSON. */
  start<Result>(about: JobAbout, work: Work<Result>): JobTicket<Result> {
    const state: JobState = {
      ...about,
      id: randomUUID(),
      status: 'waiting',
      progress: { fraction: 0, stage: 'Waiting' },
    }
    const abort = new AbortController()
    const change = (changes: Partial<JobState>): void => {
      Object.assign(state, changes)
      this.#announce()
    }
    const report: ReportProgress = (progress) => change({ progress })
    const outcome = this.#enter(about.lane ?? 'solve', abort.signal, report, (job) => {
      change({ status: 'running', progress: { fraction: 0, stage: 'Starting' } })
      return work(job)
    }).then(
      (result) => (change({ status: 'done' }), result),
      (error) =>
        change(abort.signal.aborted ? { status: 'cancelled' } : { status: 'failed', message: messageOf(error) }),
    )
    this.#entries.set(state.id, { state, abort, outcome })
    const ended = this.states().filter(({ status }) => status !== 'waiting' && status !== 'running')
    for (const { id } of ended.slice(0, -MOST_ENDED_JOBS)) this.#entries.delete(id)
    this.#announce()
    return { jobId: state.id }
  }

  /**
   * For the short work that a screen waits for: unlisted, and behind no long job. Surfaces take seconds, so they have
   * a lane of their own, and `signal` drops one that is no longer wanted.
   */
  quick<Result>(work: Work<Result>, { lane = 'quick', signal, replaces }: QuickOptions = {}): Promise<Result> {
    const signals = signal ? [signal, this.#closing.signal] : [this.#closing.signal]
    if (replaces) {
      const latest = new AbortController()
      this.#latest.get(replaces)?.abort()
      this.#latest.set(replaces, latest)
      signals.push(latest.signal)
    }
    return this.#enter(lane, AbortSignal.any(signals), () => {}, work)
  }

  cancel(id: string): void {
    const entry = this.#entries.get(id)
    entry?.abort.abort()
    if (entry?.state.status === 'waiting') entry.state.status = 'cancelled'
    this.#announce()
  }

  states(): JobState[] {
    return Array.from(this.#entries.values(), ({ state }) => state)
  }

  /** Resolves at the next change of any job. */
  changed(): Promise<void> {
    return this.#change.promise
  }

  async resultOf(id: string): Promise<unknown> {
    const entry = this.#entries.get(id)
    return entry?.state.status === 'done' ? entry.outcome : undefined
  }

  async close(): Promise<void> {
    this.#spare.close()
    this.#closing.abort()
    for (const id of this.#entries.keys()) this.cancel(id)
    for (const lane of Object.values(this.#lanes)) lane.close()
    await Promise.all(Array.from(this.#entries.values(), ({ outcome }) => outcome))
  }

  #enter<Result>(lane: LaneName, signal: AbortSignal, report: ReportProgress, work: Work<Result>): Promise<Result> {
    return this.#lanes[lane].enter(signal, async (run) => {
      await using job = new LibraryJob(this.#library, run, report, signal)
      return await work(job)
    })
  }

  #announce(): void {
    this.#change.resolve()
    this.#change = Promise.withResolvers()
  }
}
