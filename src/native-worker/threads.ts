import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { Compute } from '../core/compute/compute.ts'

/** The solvers are bound by memory well before this many threads, and each costs start-up time. */
const MOST_BY_DEFAULT = 16

/** A `Compute` on this thread and `threads` - 1 others. They start in the background and never keep the process alive. */
export function startCompute(threads: number = Math.min(availableParallelism(), MOST_BY_DEFAULT)): Compute {
  return new Compute((memory) =>
    Array.from({ length: threads - 1 }, () => {
      const worker = new Worker(join(import.meta.dirname, 'thread.cjs'), { workerData: memory })
      worker.unref()
      return (batch) => worker.postMessage(batch)
    }),
  )
}
