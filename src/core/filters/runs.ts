import { countingUp, rootOf } from '../disjoint-sets.ts'
import type { Mask } from '../volume/volume.ts'

/** Stretches of voxels along rows, in storage order, and the connected parts that they form. */
export interface Runs {
  starts: number[]
  ends: number[]
  /** The part of each run, counted from 1 in storage order. */
  ids: Int32Array
  /** The voxels in each part, by id; 0 for id 0. */
  sizes: number[]
}

/** The runs `of` a mask's inside or outside. Those that share a face are connected; with `corners`, also those that only touch. */
export function connectedRuns(mask: Mask, of: 'inside' | 'outside', corners = false): Runs {
  const [nx, ny, nz] = mask.dimensions
  const [starts, ends]: number[][] = [[], []]
  const firstRunOfRow = new Int32Array(ny * nz + 1)
  for (let row = 0; row < ny * nz; row++) {
    addRuns(mask.voxels, row * nx, (row + 1) * nx, of === 'outside', starts, ends)
    firstRunOfRow[row + 1] = starts.length
  }

  const parents = countingUp(starts.length)
  const reach = Number(corners)
  const joinRows = (row: number, earlier: number): void => {
    const shift = (row - earlier) * nx
    let a = firstRunOfRow[row]
    let b = firstRunOfRow[earlier]
    while (a < firstRunOfRow[row + 1] && b < firstRunOfRow[earlier + 1]) {
      if (starts[a] < ends[b] + shift + reach && starts[b] + shift < ends[a] + reach) {
        const first = rootOf(parents, a)
        const second = rootOf(parents, b)
        parents[Math.max(first, second)] = Math.min(first, second)
      }
      if (ends[a] < ends[b] + shift) a++
      else b++
    }
  }
  for (let row = 0; row < ny * nz; row++) {
    const j = row % ny
    if (j > 0) joinRows(row, row - 1)
    if (row < ny) continue
    for (let dj = Math.max(0 - reach, 0 - j); dj <= Math.min(reach, ny - 1 - j); dj++) joinRows(row, row - ny + dj)
  }

  const ids = new Int32Array(starts.length)
  const sizes = [0]
  for (let run = 0; run < ids.length; run++) {
    ids[run] = parents[run] === run ? sizes.push(0) - 1 : ids[parents[run]]
    sizes[ids[run]] += ends[run] - starts[run]
  }
  return { starts, ends, ids, sizes }
}

function addRuns(voxels: Uint8Array, from: number, to: number, zeros: boolean, starts: number[], ends: number[]): void {
  for (let offset = from; offset < to;) {
    const start = offset
    const zero = voxels[offset] === 0
    if (zero) while (offset < to && voxels[offset] === 0) offset++
    else while (offset < to && voxels[offset] !== 0) offset++
    if (zero !== zeros) continue
    starts.push(start)
    ends.push(offset)
  }
}
