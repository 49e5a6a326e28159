import type { Task } from './task.ts'

/** One call of a task, as every thread receives it. */
export interface Batch {
  task: string
  args: unknown
  blockCount: number
  /** Shared between the threads: the next free block, the number finished, and one more than a block that threw. */
  counters: Int32Array
}

const [NEXT, FINISHED, FAILED] = [0, 1, 2]

export function newBatch(task: string, args: unknown, blockCount: number): Batch {
  return { task, args, blockCount, counters: new Int32Array(new SharedArrayBuffer(12)) }
}

/** Runs blocks until none is free. Returns the error that a block threw on this thread, if one did. */
export function workOn(
  { args, blockCount, counters }: Batch,
  task: Task<unknown>,
  memory: WebAssembly.Memory,
): unknown {
  let failure: unknown
  for (let block; (block = Atomics.add(counters, NEXT, 1)) < blockCount;) {
    try {
      if (!Atomics.load(counters, FAILED)) task.run(block, args, memory)
    } catch (error) {
      failure = error
      Atomics.store(counters, FAILED, block + 1)
    }
    if (Atomics.add(counters, FINISHED, 1) === blockCount - 1) Atomics.notify(counters, FINISHED)
  }
  return failure
}

/** Blocks until other threads have finished the blocks they took, and throws if one of those failed. */
export function awaitBatch({ task, blockCount, counters }: Batch, ownFailure: unknown): void {
  for (let done; (done = Atomics.load(counters, FINISHED)) < blockCount;) Atomics.wait(counters, FINISHED, done)
  if (counters[FAILED])
    throw ownFailure ?? new Error(`block ${counters[FAILED] - 1} of ${task} failed on another thread`)
}
