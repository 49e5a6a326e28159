import type { Command } from 'commander'
import type { Job, RequestOf, ResultOf } from '../native-worker/job.ts'
import { runJob } from '../native-worker/run-job.ts'
import { startCompute } from '../native-worker/threads.ts'
import { clearProgress, showProgress } from './terminal.ts'

/** The default export of a file in `commands/`. Help loads them all, so they import jobs as types only. */
export type AddCommand = (parents: { program: Command; segment: Command; train: Command }) => void

/** Runs a job in this process, under a progress bar. */
export async function runWithProgress<J extends Job>(
  name: J['name'],
  request: RequestOf<J>,
  threads?: number,
): Promise<ResultOf<J>> {
  const result = await runJob<J>(name, request, { compute: startCompute(threads), report: showProgress })
  clearProgress()
  return result
}
