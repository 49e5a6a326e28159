import type { Task } from '../compute/task.ts'
import { passMessages } from '../kernels/surface.wasm.ts'

/** Messages pass over a surface in order, so each thread takes whole surfaces. */
export const passMessagesOnEach: Task<Parameters<typeof passMessages.run>[1][]> = {
  name: 'passMessagesOnEach',
  run: (block, surfaces, memory) => passMessages.run(0, surfaces[block], memory),
}
