import type { Job, JobContext, RequestOf, ResultOf } from './job.ts'

const JOBS = import.meta.glob<Job>('./jobs/*.ts', { import: 'default' })

/** Loads a job, and with it only the libraries that it needs, and runs it in this process. */
export async function runJob<J extends Job>(
  name: J['name'],
  request: RequestOf<J>,
  context: JobContext,
): Promise<ResultOf<J>> {
  const job = await JOBS[`./jobs/${name}.ts`]()
  return (await job.run(request, context)) as ResultOf<J>
}
