import type { Compute } from '../core/compute/compute.ts'
import type { Progress, ReportProgress } from '../core/progress.ts'

export interface JobContext {
  compute: Compute
  report: ReportProgress
}

/**
 * The default export of `jobs/<name>.ts`. Requests and results are small JSON values, with voxels as file paths,
 * because a utility process can neither share nor transfer buffers.
 */
export interface Job<Name extends string = string, Request = never, Result = unknown> {
  name: Name
  run(request: Request, context: JobContext): Promise<Result>
}

export type RequestOf<J extends Job> = Parameters<J['run']>[0]
export type ResultOf<J extends Job> = Awaited<ReturnType<J['run']>>

export function defineJob<const Name extends string, Request, Result>(
  name: Name,
  run: (request: Request, context: JobContext) => Promise<Result>,
): Job<Name, Request, Result> {
  return { name, run }
}

/** To the solver process, which runs its orders one after another. */
export interface JobOrder {
  job: string
  request: unknown
}

/** From the solver process. `badInput` tells a fault in the user's files from one of ours. */
export type SolverMessage =
  | { type: 'progress'; progress: Progress }
  | { type: 'done'; result: unknown }
  | { type: 'failed'; message: string; badInput: boolean }
