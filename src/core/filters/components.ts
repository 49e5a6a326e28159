import { indexOfLargest } from '../numbers.ts'
import { withVoxels, type Mask } from '../volume/volume.ts'
import { connectedRuns, type Runs } from './runs.ts'

export interface Components {
  /** Per voxel: 0 outside the mask, otherwise its component, counted from 1 in storage order. */
  ids: Int32Array
  /** The voxels in each component, by id; 0 for id 0. */
  sizes: number[]
}

/** Connected parts of a mask. Voxels that share a face are connected; with `corners`, also those that only touch. */
export function connectedComponents(mask: Mask, corners = false): Components {
  const runs = connectedRuns(mask, 'inside', corners)
  return { ids: paint(runs, new Int32Array(mask.voxels.length), (id) => id), sizes: runs.sizes }
}

/** The parts that are at least `share` of the largest. */
export function largeComponents(mask: Mask, share: number): Mask {
  const runs = connectedRuns(mask, 'inside')
  const least = share * runs.sizes[indexOfLargest(runs.sizes)]
  return withVoxels(
    mask,
    paint(runs, new Uint8Array(mask.voxels.length), (id) => Number(runs.sizes[id] >= least)),
  )
}

export function largestComponent(mask: Mask): Mask {
  const runs = connectedRuns(mask, 'inside')
  const largest = indexOfLargest(runs.sizes)
  return withVoxels(
    mask,
    paint(runs, new Uint8Array(mask.voxels.length), (id) => Number(id === largest)),
  )
}

/** Adds the background that has no path to the edge of the grid; in a single slice, to the edge of the slice. */
export function fillHoles(mask: Mask): Mask {
  const runs = connectedRuns(mask, 'outside')
  const [nx, ny, nz] = mask.dimensions
  const atEdge = (index: number, length: number): boolean => length > 1 && index % (length - 1) === 0
  const enclosed = new Uint8Array(runs.sizes.length).fill(1)
  runs.starts.forEach((start, run) => {
    const row = Math.floor(start / nx)
    const ends = atEdge(start % nx, nx) || atEdge((runs.ends[run] - 1) % nx, nx)
    if (ends || atEdge(row % ny, ny) || atEdge(Math.floor(row / ny), nz)) enclosed[runs.ids[run]] = 0
  })
  return withVoxels(
    mask,
    paint(runs, new Uint8Array(mask.voxels.length).fill(1), (id) => enclosed[id]),
  )
}

function paint<Values extends Uint8Array | Int32Array>(
  { starts, ends, ids }: Runs,
  voxels: Values,
  valueOf: (id: number) => number,
): Values {
  for (let run = 0; run < ids.length; run++) voxels.fill(valueOf(ids[run]), starts[run], ends[run])
  return voxels
}
