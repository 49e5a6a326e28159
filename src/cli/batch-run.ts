import type { Outcome } from '../core/cohort/outcome.ts'
import { recordFailure } from '../native-worker/batch/store.ts'
import type planJob from '../native-worker/jobs/batch-plan.ts'
import type { BatchPlanRequest } from '../native-worker/jobs/batch-plan.ts'
import type { BatchSubjectRequest } from '../native-worker/jobs/batch-subject.ts'
import type summaryJob from '../native-worker/jobs/batch-summary.ts'
import { Solver } from '../service/jobs/solver.ts'
import { runWithProgress } from './command.ts'
import { nodeHost } from './serve/node-host.ts'
import { clearProgress, printJson, printNotes, showProgress } from './terminal.ts'

export interface RunOptions {
  timeout: number
  threads?: number
  json?: boolean
}

const EXIT_INCOMPLETE = 1

/** Subjects run in a solver process, so that one that crashes or hangs costs only that process. */
export async function runBatch(request: BatchPlanRequest, { timeout, threads, json }: RunOptions): Promise<void> {
  const { pending, total } = await runWithProgress<typeof planJob>('batch-plan', request, 1)
  if (pending.length < total) printNotes([`${total - pending.length} of ${total} subjects were done earlier.`])
  if (threads) process.env.LAMINA_THREADS = String(threads)
  const results: { id: string; status: Outcome['status'] }[] = []
  let solver: Solver | undefined
  for (const order of pending) {
    if (!solver?.alive) solver = new Solver(nodeHost)
    const outcome = await runSubject(solver, order, timeout)
    const { id } = order.subject
    const number = total - pending.length + results.push({ id, status: outcome.status })
    printNotes([`[${number}/${total}] ${id}: ${outcome.status === 'failed' ? `failed: ${outcome.message}` : 'done'}`])
  }
  solver?.kill()
  if (!request.shard) return summarise(request.out, json)
  if (json) printJson({ subjects: results })
  if (results.some(({ status }) => status !== 'done')) process.exitCode = EXIT_INCOMPLETE
}

async function runSubject(solver: Solver, request: BatchSubjectRequest, minutes: number): Promise<Outcome> {
  try {
    return (await solver.run({ job: 'batch-subject', request }, showProgress, minutes)) as Outcome
  } catch (error) {
    return (await recordFailure(request, (error as Error).message)).outcome
  } finally {
    clearProgress()
  }
}

export async function summarise(out: string, json?: boolean): Promise<void> {
  const summary = await runWithProgress<typeof summaryJob>('batch-summary', { out }, 1)
  const [done, failed, waiting] = ['done', 'failed', 'waiting'].map(
    (wanted) => summary.subjects.filter(({ status }) => status === wanted).length,
  )
  printNotes([`${done} done, ${failed} failed${waiting > 0 ? `, ${waiting} not run` : ''}.`])
  if (json) printJson(summary)
  else console.log([summary.table, summary.statistics, summary.contactSheet].join('\n'))
  if (failed + waiting > 0) process.exitCode = EXIT_INCOMPLETE
}
