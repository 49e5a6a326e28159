import { bytesOf, type Compute } from '../../compute/compute.ts'
import { clearRowEnds, trimRows } from '../../kernels/padding.wasm.ts'
import { invert, transformPoint } from '../../volume/affine.ts'
import type { Box } from '../../volume/box.ts'
import type { Vec3 } from '../../volume/vector.ts'
import { offsetAt, type Grid, type Mask, type Volume } from '../../volume/volume.ts'

/**
 * Where the scanner measured: each row, from its start up to its end. Beyond are the zeros or NaNs that pad a scan, as
 * in the corners of one that was turned. A field of view is convex, so it meets a row only once.
 */
export interface Measured {
  grid: Grid
  starts: Int32Array
  ends: Int32Array
}

export function measuredPart(compute: Compute, image: Volume): Measured {
  const [nx, ny, nz] = image.dimensions
  const [starts, ends] = [0, 1].map(() => compute.reserve(Int32Array, ny * nz))
  const voxels = compute.shared(image.voxels)
  compute.run(trimRows, nz, { voxels: bytesOf(voxels), width: voxels.BYTES_PER_ELEMENT, nx, ny, starts, ends })
  return { grid: image, starts, ends }
}

/** The smallest box around it, unless nothing was measured. */
export function boxAround({ grid, starts, ends }: Measured): Box | undefined {
  const [nx, ny, nz] = grid.dimensions
  let [i0, j0, k0, i1, j1, k1] = [nx, ny, nz, 0, 0, 0]
  for (let row = 0; row < starts.length; row++) {
    if (starts[row] === ends[row]) continue
    i0 = Math.min(i0, starts[row])
    i1 = Math.max(i1, ends[row])
    j0 = Math.min(j0, row % ny)
    j1 = Math.max(j1, (row % ny) + 1)
    k1 = Math.floor(row / ny) + 1
    k0 = Math.min(k0, k1 - 1)
  }
  return k1 > 0 ? { start: [i0, j0, k0], end: [i1, j1, k1] } : undefined
}

export function isMeasured({ grid, starts, ends }: Measured, lps: Vec3): boolean {
  const offset = offsetAt(grid, transformPoint(invert(grid.voxelToLps), lps))
  if (offset === undefined) return false
  const [row, i] = [Math.floor(offset / grid.dimensions[0]), offset % grid.dimensions[0]]
  return i >= starts[row] && i < ends[row]
}

export function clearUnmeasured(compute: Compute, { starts, ends }: Measured, { dimensions, voxels }: Mask): void {
  const [nx, ny, nz] = dimensions
  compute.run(clearRowEnds, nz, { starts, ends, nx, ny, labels: voxels })
}
