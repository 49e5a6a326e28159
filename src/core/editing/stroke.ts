import type { LabelVoxels } from '../volume/labels.ts'

/** Triples of offset, length and value. */
export type Runs = Uint32Array<ArrayBuffer>

/** One step of the history: the runs that make it, and those that take it back. */
export interface Edit {
  redo: Runs
  undo: Runs
}

/** Changes voxels at once, and remembers how. No voxel may be given two different values in one stroke. */
export class Stroke {
  readonly #voxels: LabelVoxels
  /** Offset, length, new value and old value of each run. */
  readonly #log: number[] = []

  constructor(voxels: LabelVoxels) {
    this.#voxels = voxels
  }

  set(offset: number, value: number): void {
    const old = this.#voxels[offset]
    if (old === value) return
    this.#voxels[offset] = value
    const log = this.#log
    const last = log.length - 4
    if (last >= 0 && log[last] + log[last + 1] === offset && log[last + 2] === value && log[last + 3] === old) {
      log[last + 1]++
    } else log.push(offset, 1, value, old)
  }

  /** Nothing if no voxel changed. */
  finish(): Edit | undefined {
    const log = this.#log
    if (log.length === 0) return undefined
    const redo = new Uint32Array((log.length / 4) * 3)
    const undo = new Uint32Array(redo.length)
    for (let from = 0, to = 0; from < log.length; from += 4, to += 3) {
      redo[to] = undo[to] = log[from]
      redo[to + 1] = undo[to + 1] = log[from + 1]
      redo[to + 2] = log[from + 2]
      undo[to + 2] = log[from + 3]
    }
    return { redo, undo }
  }
}

export const reversed = ({ redo, undo }: Edit): Edit => ({ redo: undo, undo: redo })

/** Brings the voxels per value up to date with an edit, without counting the whole volume again. */
export function recount(counts: Uint32Array, { redo, undo }: Edit): void {
  for (let run = 0; run < redo.length; run += 3) {
    counts[redo[run + 2]] += redo[run + 1]
    counts[undo[run + 2]] -= undo[run + 1]
  }
}
