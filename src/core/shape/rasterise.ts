import type { Compute } from '../compute/compute.ts'
import { fillSlices } from '../kernels/rasterise.wasm.ts'
import { invert } from '../volume/affine.ts'
import type { Mask } from '../volume/volume.ts'
import { transformPoints } from './points.ts'
import type { Surface } from './surface.ts'

/** Each block goes through all the triangles. */
const BLOCKS = 16

/** Writes each surface's `value`, in turn, into the voxels whose centres it winds around. `target` is in the solver's memory. */
export function fillSurfaces(
  compute: Compute,
  fills: readonly { surface: Surface; value: number }[],
  target: Mask,
): void {
  const [nx, ny, nz] = target.dimensions
  compute.scratch(() => {
    const turns = compute.allocate(Uint8Array, target.voxels.length)
    const slices = { nx, ny, nz, slicesPerBlock: Math.ceil(nz / BLOCKS), turns, voxels: target.voxels }
    for (const { surface, value } of fills) {
      const points = compute.shared(transformPoints(invert(target.voxelToLps), surface.points))
      const triangles = compute.copy(Int32Array, surface.triangles)
      compute.run(fillSlices, BLOCKS, { points, triangles, cornerCount: triangles.length, ...slices, value })
    }
  })
}
