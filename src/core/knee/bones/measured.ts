import { bytesOf, type Compute } from '../../compute/compute.ts'
import { trimLines } from '../../kernels/padding.wasm.ts'
import { invert, transformPoint } from '../../volume/affine.ts'
import type { Box } from '../../volume/box.ts'
import { AXES, type Vec3 } from '../../volume/vector.ts'
import { indexOfOffset, offsetAt, strides, type Grid, type Mask, type Volume } from '../../volume/volume.ts'

/** The lines along one axis, in storage order: each from its first voxel with a value up to the one after its last. */
interface Lines {
  starts: Int32Array
  ends: Int32Array
}

/**
 * Where the scanner measured, as against the zeros or NaNs that pad a scan, as in the corners of one that was turned.
 * A field of view is convex, so a voxel that lies between two values along any axis is in it. One axis would not do:
 * dark marrow may be zero too, all the way to the edge of the scan.
 */
export interface Measured {
  grid: Grid
  lines: Lines[]
}

export function measuredPart(compute: Compute, image: Volume): Measured {
  const { dimensions } = image
  const voxels = compute.shared(image.voxels)
  const lines = AXES.map((axis): Lines => {
    const order = [axis, ...AXES.filter((other) => other !== axis)]
    const [length, lineCount, planeCount] = order.map((own) => dimensions[own])
    const [step, lineStep, planeStep] = order.map((own) => strides(image)[own])
    const [starts, ends] = [0, 1].map(() => compute.reserve(Int32Array, lineCount * planeCount))
    const source = { voxels: bytesOf(voxels), width: voxels.BYTES_PER_ELEMENT }
    compute.run(trimLines, planeCount, { ...source, length, lineCount, step, lineStep, planeStep, starts, ends })
    return { starts, ends }
  })
  return { grid: image, lines }
}

/** The smallest box around it, unless nothing was measured. */
export function boxAround({ grid, lines: [{ starts, ends }] }: Measured): Box | undefined {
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

const spans = ({ starts, ends }: Lines, line: number, index: number): boolean =>
  index >= starts[line] && index < ends[line]

function isMeasuredAt({ grid, lines }: Measured, offset: number): boolean {
  const [nx, ny] = grid.dimensions
  const [i, j, k] = indexOfOffset(grid, offset)
  return spans(lines[0], j + ny * k, i) || spans(lines[1], i + nx * k, j) || spans(lines[2], i + nx * j, k)
}

export function isMeasured(measured: Measured, lps: Vec3): boolean {
  const offset = offsetAt(measured.grid, transformPoint(invert(measured.grid.voxelToLps), lps))
  return offset !== undefined && isMeasuredAt(measured, offset)
}

export function clearUnmeasured(measured: Measured, { dimensions: [nx], voxels }: Mask): void {
  const clear = (from: number, to: number): void => {
    for (let at = from; at < to; at++) if (voxels[at] && !isMeasuredAt(measured, at)) voxels[at] = 0
  }
  const [{ starts, ends }] = measured.lines
  for (let row = 0; row < starts.length; row++) {
    clear(row * nx, row * nx + starts[row])
    clear(row * nx + ends[row], (row + 1) * nx)
  }
}
