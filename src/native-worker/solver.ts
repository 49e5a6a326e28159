// The entry point of the solver process: an Electron utility process, or a child of `lamina serve`.
import type { ParentPort } from 'electron'
import { describeFailure } from './failure.ts'
import type { JobOrder, SolverMessage } from './job.ts'
import { runJob } from './run-job.ts'
import { startCompute } from './threads.ts'

const parentPort: ParentPort | undefined = process.parentPort
const compute = startCompute(Number(process.env.LAMINA_THREADS) || undefined)
let queue = Promise.resolve()

function send(message: SolverMessage): void {
  if (parentPort) parentPort.postMessage(message)
  else process.send!(message)
}

async function carryOut({ job, request }: JobOrder): Promise<void> {
  try {
    const result = await compute.scratchAsync(() =>
      runJob(job, request as never, { compute, report: (progress) => send({ type: 'progress', progress }) }),
    )
    send({ type: 'done', result })
  } catch (error) {
    send({ type: 'failed', ...describeFailure(error) })
  }
}

function receive(order: JobOrder): void {
  queue = queue.then(() => carryOut(order))
}

// A utility process would only warn, and leave its job waiting for ever.
process.on('unhandledRejection', (error) => {
  throw error
})
if (parentPort) parentPort.on('message', ({ data }) => receive(data))
else process.on('message', receive).on('disconnect', () => process.exit())
