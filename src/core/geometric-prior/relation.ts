import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { describeVoxels } from '../kernels/relation.wasm.ts'
import { followingCorner } from '../mesh/mesh.ts'
import { nearestVertices } from '../shape/nearest-vertex.ts'
import { packAffines } from '../shape/kernel-calls.ts'
import { transformDirections, transformPoints } from '../shape/points.ts'
import { THICK_MM } from '../shape/profiles.ts'
import { diffuse, type Surface } from '../shape/surface.ts'
import { overVoxels, voxelsBelow } from '../shape/voxel-list.ts'
import { compose, type Affine } from '../volume/affine.ts'
import { spacingMm, type Mask } from '../volume/volume.ts'
import type { Description } from './primitives.ts'

/** A segmented structure, and a surface on it whose vertex v is the same place in every patient. */
export interface Primary {
  mask: Mask
  surface: Surface
  /** Where each vertex lies on the model. */
  positions: Float32Array
  /** Turns directions in the patient into the model's frame, so that pose and side do not matter. */
  lpsToModel: Affine
}

/** The voxels around a primary structure, and how each relates to it, in the solver's memory. */
export interface Relation {
  /** Into the mask's voxels. */
  offsets: Int32Array
  vertices: Int32Array
  description: Description
}

/** Describes the voxels within `reachMm` outside the primary structure; with `every`, only about one in that many. */
export function relate(compute: Compute, primary: Primary, reachMm: number, every = 1): Relation {
  const { mask, surface, positions, lpsToModel } = primary
  const distances = distanceMm(compute, mask)
  // Distances run to voxel centres, which lie half a voxel inside the boundary.
  const halfVoxelMm = Math.min(...spacingMm(mask)) / 2
  const sliceMm = Math.max(...spacingMm(mask))
  const offsets = voxelsBelow(compute, distances, reachMm + halfVoxelMm, every)
  const vertices = nearestVertices(compute, surface, mask, offsets)
  const planes = compute.reserve(Float32Array, 8 * offsets.length)
  const voxels = {
    offsets,
    vertices,
    nx: mask.dimensions[0],
    ny: mask.dimensions[1],
    toModel: packAffines(compute, [compose(lpsToModel, mask.voxelToLps)]),
    distancesMm: distances.voxels,
    halfVoxelMm,
    thickSliceMm: sliceMm < THICK_MM ? Infinity : sliceMm,
  }
  const form = {
    points: compute.shared(transformPoints(lpsToModel, surface.points)),
    normals: compute.shared(transformDirections(lpsToModel, diffuse(compute, surface.triangles, surface.normals, 2))),
    curvatures: compute.shared(meanCurvatures(compute, surface)),
    positions: compute.shared(positions),
  }
  overVoxels(compute, describeVoxels, offsets.length, { ...voxels, ...form, planes })
  const at = (...numbers: number[]): Float32Array[] =>
    numbers.map((n) => planes.subarray(n * offsets.length, (n + 1) * offsets.length))
  return {
    offsets,
    vertices,
    description: { distance: at(0), normal: at(1, 2, 3), curvature: at(4), position: at(5, 6, 7) },
  }
}

/** Per mm, positive where convex: H = sum (dn . dx) / sum (dx . dx) over the edges around each vertex, smoothed. */
export function meanCurvatures(compute: Compute, { points, normals, triangles, areas }: Surface): Float32Array {
  const sums = new Float32Array((2 * points.length) / 3)
  for (let t = 0; t < triangles.length; t++) {
    const v = triangles[t]
    const w = triangles[followingCorner(t)]
    for (let i = 0; i < 3; i++) {
      const step = points[3 * w + i] - points[3 * v + i]
      sums[2 * v] += step * (normals[3 * w + i] - normals[3 * v + i])
      sums[2 * v + 1] += step * step
    }
  }
  const smooth = diffuse(compute, triangles, sums, 3)
  return areas.map((_, v) => smooth[2 * v] / smooth[2 * v + 1])
}
