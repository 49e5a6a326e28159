import type { Compute } from '../compute/compute.ts'
import { findPulls, followPulls, slideTowards } from '../kernels/deform.wasm.ts'
import { diffuse, neighboursIn, orientedSurface, type OrientedPoints, type Surface } from './surface.ts'
import type { Targets } from './targets.ts'

/**
 * Moves a surface towards its targets by a displacement that is smooth over about sqrt(`stiffness`) edges:
 * u = G * (w t n) / G * w. Vertices that see nothing, such as a shaft beyond the scan, follow the nearest that do.
 */
export function deform(compute: Compute, surface: Surface, targets: Targets, stiffness: number): Surface {
  return withMovedPoints(compute, surface, ({ points, normals, count }) => {
    const pulls = compute.reserve(Float32Array, 4 * count)
    const [rings, queue] = [0, 1].map(() => compute.reserve(Int32Array, count))
    const neighbours = neighboursIn(compute, surface.triangles)
    compute.run(findPulls, 1, { normals, ...targets, count, ...neighbours, rings, queue, pulls })
    compute.run(followPulls, 1, { pulls: diffuse(compute, surface.triangles, pulls, stiffness), count, points })
  })
}

/** Slides each vertex along the surface towards the middle of its neighbours, which undoes folds and keeps the shape. */
export function relax(compute: Compute, surface: Surface, share = 1): Surface {
  return withMovedPoints(compute, surface, (copy) => {
    compute.run(slideTowards, 1, { ...copy, centres: diffuse(compute, surface.triangles, copy.points, 1), share })
  })
}

function withMovedPoints(
  compute: Compute,
  { points, normals, triangles, areas, winding }: Surface,
  move: (copy: OrientedPoints & { count: number }) => void,
): Surface {
  return compute.scratch(() => {
    const copy = { points: compute.copy(Float32Array, points), normals: compute.shared(normals), count: areas.length }
    move(copy)
    return orientedSurface(copy.points.slice(), triangles, winding)
  })
}
