import type { Compute } from '../compute/compute.ts'
import { diffuse, extend, orientedSurface, type Surface } from './surface.ts'
import type { Targets } from './targets.ts'

/**
 * Moves a surface towards its targets by a displacement that is smooth over about sqrt(`stiffness`) edges:
 * u = G * (w t n) / G * w. Vertices that see nothing, such as a shaft beyond the scan, follow the nearest that do.
 */
export function deform(
  compute: Compute,
  surface: Surface,
  { offsetsMm, precisions }: Targets,
  stiffness: number,
): Surface {
  const { points, normals, triangles } = surface
  const count = offsetsMm.length
  const pulls = new Float32Array(4 * count)
  const seen = new Uint8Array(count)
  for (let v = 0; v < count; v++) {
    if (!(precisions[v] > 0)) continue
    for (let i = 0; i < 3; i++) pulls[4 * v + i] = precisions[v] * offsetsMm[v] * normals[3 * v + i]
    pulls[4 * v + 3] = precisions[v]
    seen[v] = 1
  }
  if (!seen.includes(1)) return surface
  extend(triangles, pulls, seen)
  const smooth = diffuse(compute, triangles, pulls, stiffness)
  const moved = points.slice()
  for (let v = 0; v < count; v++) for (let i = 0; i < 3; i++) moved[3 * v + i] += smooth[4 * v + i] / smooth[4 * v + 3]
  return orientedSurface(moved, triangles)
}

/** Slides each vertex along the surface towards the middle of its neighbours, which undoes folds and keeps the shape. */
export function relax(compute: Compute, { points, normals, triangles }: Surface, share = 1): Surface {
  const centres = diffuse(compute, triangles, points, 1).slice()
  for (let p = 0; p < points.length; p += 3) {
    let along = 0
    for (let i = p; i < p + 3; i++) along += (centres[i] - points[i]) * normals[i]
    for (let i = p; i < p + 3; i++) centres[i] = points[i] + share * (centres[i] - points[i] - along * normals[i])
  }
  return orientedSurface(centres, triangles)
}
