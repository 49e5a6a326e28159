import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { followingCorner } from '../mesh/mesh.ts'
import { goldenFraction } from '../numbers.ts'
import { nearestVertices } from '../shape/nearest-vertex.ts'
import { centresLps, transformDirections, transformPoints } from '../shape/points.ts'
import { THICK_MM } from '../shape/profiles.ts'
import { diffuse, type Surface } from '../shape/surface.ts'
import type { Affine } from '../volume/affine.ts'
import { AXES } from '../volume/vector.ts'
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

/** The voxels around a primary structure, and how each relates to it. */
export interface Relation {
  /** Into the mask's voxels. */
  offsets: Int32Array
  vertices: Int32Array
  description: Description
}

/** Describes the voxels within `reachMm` outside the primary structure; with `every`, only about one in that many. */
export function relate(compute: Compute, primary: Primary, reachMm: number, every = 1): Relation {
  const { mask, surface, positions, lpsToModel } = primary
  const { offsets, distance } = compute.scratch(() => {
    const { voxels } = distanceMm(compute, mask)
    // Distances run to voxel centres, which lie half a voxel inside the boundary.
    const half = Math.min(...spacingMm(mask)) / 2
    const found = compute.allocate(Int32Array, voxels.length)
    let count = 0
    for (let at = 0; at < voxels.length; at++) {
      if (voxels[at] > 0 && voxels[at] < reachMm + half && goldenFraction(at) < 1 / every) found[count++] = at
    }
    const distances = new Float32Array(count)
    for (let n = 0; n < count; n++) distances[n] = voxels[found[n]] - half
    return { offsets: found.slice(0, count), distance: distances }
  })
  const centres = centresLps(mask, offsets)
  const vertices = nearestVertices(compute, surface.points, centres)
  const normals = transformDirections(lpsToModel, diffuse(surface.triangles, surface.normals, 2))
  const curvatures = meanCurvatures(surface)
  const [here, there] = [centres, surface.points].map((points) => transformPoints(lpsToModel, points))

  const sliceMm = Math.max(...spacingMm(mask))
  const acrossSlicesMm = sliceMm < THICK_MM ? Infinity : 0.85 * sliceMm
  const newComponent = (): Float32Array => new Float32Array(offsets.length)
  const [normal, position, curvature] = [AXES.map(newComponent), AXES.map(newComponent), newComponent()]
  for (let n = 0; n < offsets.length; n++) {
    const v = vertices[n]
    curvature[n] = curvatures[v]
    let height = 0
    for (let i = 0; i < 3; i++) height += (here[3 * n + i] - there[3 * v + i]) * normals[3 * v + i]
    // A voxel in the slice next to the structure's last is a whole slice from it by centres, yet may touch it. What
    // lies in the nearer part of such a voxel is commonly labelled, so it counts as nearer than its centre.
    if (distance[n] > acrossSlicesMm) distance[n] = Math.min(distance[n], Math.max(0, height - sliceMm / 6))
    for (let i = 0; i < 3; i++) {
      normal[i][n] = normals[3 * v + i]
      // The foot of the voxel on the vertex's tangent plane, which varies smoothly from one vertex to the next.
      position[i][n] = positions[3 * v + i] + here[3 * n + i] - there[3 * v + i] - height * normals[3 * v + i]
    }
  }
  return { offsets, vertices, description: { distance: [distance], normal, curvature: [curvature], position } }
}

/** Per mm, positive where convex: H = sum (dn . dx) / sum (dx . dx) over the edges around each vertex, smoothed. */
export function meanCurvatures({ points, normals, triangles }: Surface): Float32Array {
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
  const smooth = diffuse(triangles, sums, 3)
  return Float32Array.from({ length: points.length / 3 }, (_, v) => smooth[2 * v] / smooth[2 * v + 1])
}
