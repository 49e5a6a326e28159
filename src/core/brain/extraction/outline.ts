import type { Compute } from '../../compute/compute.ts'
import { deform } from '../../shape/deform.ts'
import { improveFits, landmarksOf, placeSurface, restingFit, type BoneFit } from '../../shape/shape-model.ts'
import { sharePoints, type Surface } from '../../shape/surface.ts'
import { IDENTITY, type Affine } from '../../volume/affine.ts'
import { cross, dot, scale } from '../../volume/vector.ts'
import { findEdges } from './edges.ts'
import type { Head } from './head.ts'
import { unshade } from './unshade.ts'
import { usualShape } from './usual-shape.ts'

interface Placing {
  fit: BoneFit
  merit: number
}

/** Of shift in mm, rotation in radians, and the logarithms of size, extra width and extra length. */
const POSE_SPREAD = [30, 30, 30, 0.3, 0.15, 0.15, 0.1, 0.05, 0.05]
/** How far edges are sought in each step of placing the shape. The shading is measured anew for each list. */
const REACHES_MM = [
  [24, 24],
  [20, 16],
  [12, 12],
]
const BENDINGS = [
  { reachMm: 12, stiffness: 12 },
  { reachMm: 8, stiffness: 4 },
  { reachMm: 6, stiffness: 2 },
]

/**
 * Smooth surfaces around the brain: a usual brain's as it is `placed` on the edges that the head shows, and then `bent`
 * to them. Unless the head is `upright`, which may be 35 degrees off, every way that it can lie is tried.
 */
export function findOutline(
  compute: Compute,
  { image, centreLps, lengthMm }: Head,
  upright: boolean,
): { placed: Surface; bent: Surface } {
  const shape = usualShape(compute, lengthMm)
  const landmarks = landmarksOf(compute, shape, [...shape.shaftEnd.keys()])
  const improve = ({ fit, merit }: Placing, reachesMm: number[]): Placing =>
    compute.scratch(() => {
      const unshaded = unshade(compute, image, placeSurface(compute, shape, fit).points)
      for (const reachMm of reachesMm) {
        const surface = placeSurface(compute, shape, fit)
        const { merit: found, ...edges } = findEdges(compute, unshaded, surface, reachMm)
        fit = improveFits(compute, landmarks, [fit], { ...sharePoints(compute, surface), ...edges }, POSE_SPREAD, 0)[0]
        merit = found
      }
      return { fit, merit }
    })
  const { fit } = (upright ? [IDENTITY.axes] : quarterTurns())
    .map((axes) => REACHES_MM.reduce(improve, { fit: restingFit({ axes, origin: centreLps }), merit: 0 }))
    .reduce((a, b) => (b.merit > a.merit ? b : a))
  const placed = placeSurface(compute, shape, fit)
  const unshaded = unshade(compute, image, placed.points)
  const bent = BENDINGS.reduce(
    (surface, { reachMm, stiffness }) =>
      deform(compute, surface, findEdges(compute, unshaded, surface, reachMm), stiffness),
    placed,
  )
  return { placed, bent }
}

/** The 24 ways that a head can lie along the axes. */
function quarterTurns(): Affine['axes'][] {
  const directions = IDENTITY.axes.flatMap((axis) => [axis, scale(axis, -1)])
  return directions.flatMap((a) => directions.filter((b) => dot(a, b) === 0).map((b) => [a, b, cross(a, b)] as const))
}
