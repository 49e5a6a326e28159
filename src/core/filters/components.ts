import { indexOfLargest } from '../numbers.ts'
import { maskOfLabels } from '../volume/labels.ts'
import { AXES } from '../volume/vector.ts'
import { indexOfOffset, withVoxels, type Mask } from '../volume/volume.ts'

export interface Components {
  /** Per voxel: 0 outside the mask, otherwise its component, counted from 1 in storage order. */
  ids: Int32Array
  /** The voxels in each component, by id; 0 for id 0. */
  sizes: number[]
}

/** Connected parts of a mask. Voxels that share a face are connected; with `corners`, also those that only touch. */
export function connectedComponents({ dimensions: [nx, ny, nz], voxels }: Mask, corners = false): Components {
  // Union-find over runs of set voxels. A run's root is the earliest run of its component.
  const starts: number[] = []
  const ends: number[] = []
  const parents: number[] = []
  const firstRunOfRow = new Int32Array(ny * nz + 1)
  const reach = Number(corners)

  const root = (run: number): number => {
    while (parents[run] !== run) run = parents[run] = parents[parents[run]]
    return run
  }
  const joinRows = (row: number, earlier: number): void => {
    const shift = (row - earlier) * nx
    for (let a = firstRunOfRow[row], b = firstRunOfRow[earlier]; a < starts.length && b < firstRunOfRow[earlier + 1];) {
      if (starts[a] < ends[b] + shift + reach && starts[b] + shift < ends[a] + reach) {
        const [first, second] = [root(a), root(b)]
        parents[Math.max(first, second)] = Math.min(first, second)
      }
      if (ends[a] < ends[b] + shift) a++
      else b++
    }
  }

  for (let row = 0; row < ny * nz; row++) {
    for (let offset = row * nx, end = offset + nx; offset < end; offset++) {
      if (voxels[offset] === 0) continue
      parents.push(starts.length)
      starts.push(offset)
      while (offset < end && voxels[offset] !== 0) offset++
      ends.push(offset)
    }
    firstRunOfRow[row + 1] = starts.length
    const j = row % ny
    if (j > 0) joinRows(row, row - 1)
    if (row < ny) continue
    for (let dj = Math.max(-reach, -j); dj <= Math.min(reach, ny - 1 - j); dj++) joinRows(row, row - ny + dj)
  }

  const ids = new Int32Array(voxels.length)
  const sizes = [0]
  for (let run = 0; run < starts.length; run++) {
    const id = root(run) === run ? sizes.push(0) - 1 : ids[starts[root(run)]]
    ids.fill(id, starts[run], ends[run])
    sizes[id] += ends[run] - starts[run]
  }
  return { ids, sizes }
}

export function largestComponent(mask: Mask): Mask {
  const { ids, sizes } = connectedComponents(mask)
  const largest = indexOfLargest(sizes)
  const voxels = new Uint8Array(ids.length)
  if (largest > 0) for (let offset = 0; offset < ids.length; offset++) if (ids[offset] === largest) voxels[offset] = 1
  return withVoxels(mask, voxels)
}

/** Adds the background that has no path to the edge of the grid; in a single slice, to the edge of the slice. */
export function fillHoles(mask: Mask): Mask {
  const { ids, sizes } = connectedComponents(maskOfLabels(mask, [0]))
  const filled = new Uint8Array(sizes.length).fill(1)
  const nx = mask.dimensions[0]
  for (let row = 0; row < ids.length; row += nx) {
    const index = indexOfOffset(mask, row)
    const onEdge = AXES.some(
      (axis) => axis > 0 && mask.dimensions[axis] > 1 && index[axis] % (mask.dimensions[axis] - 1) === 0,
    )
    if (onEdge) for (let i = 0; i < nx; i++) filled[ids[row + i]] = 0
    else if (nx > 1) filled[ids[row]] = filled[ids[row + nx - 1]] = 0
  }
  filled[0] = 1
  const voxels = new Uint8Array(ids.length)
  for (let offset = 0; offset < ids.length; offset++) voxels[offset] = filled[ids[offset]]
  return withVoxels(mask, voxels)
}
