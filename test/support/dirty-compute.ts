import { bytesOf, Compute } from '../../src/core/compute/compute.ts'

/**
 * What a solver must not notice: memory holds `byte` until it is written and once it is freed, arrays lie beyond the
 * 2 GB where a signed address turns negative, and blocks run last to first.
 */
export class DirtyCompute extends Compute {
  #byte
  #taken = []

  constructor(byte) {
    super()
    this.#byte = byte
    super.reserve(Float64Array, 2 ** 28)
  }

  reserve(type, length) {
    const values = super.reserve(type, length)
    this.#taken.push(bytesOf(values).fill(this.#byte))
    return values
  }

  scratch(work) {
    const kept = this.#taken.length
    const result = super.scratch(work)
    for (const bytes of this.#taken.splice(kept)) bytes.fill(this.#byte)
    return result
  }

  run(task, blockCount, args) {
    const run = (block, ...rest) => task.run(blockCount - 1 - block, ...rest)
    super.run({ name: task.name, run }, blockCount, args)
  }
}
