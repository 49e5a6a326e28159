import type { Compute } from '../../compute/compute.ts'
import { clamp, indexOfLargest } from '../../numbers.ts'
import { rulerBetween, sampleProfiles } from '../../shape/profiles.ts'
import { agreeWithNeighbours } from '../../shape/smooth-choice.ts'
import type { Surface } from '../../shape/surface.ts'
import { noTargets, type Targets } from '../../shape/targets.ts'
import { median } from '../../volume/statistics.ts'
import type { Unshaded } from './unshade.ts'

const STEP_MM = 2
/** In steps from an edge: brain fills the first inwards; CSF or bone the second outwards; and scalp lies within the third. */
const [BRAIN_STEPS, BONE_STEPS, SCALP_STEPS] = [6, 2, 10]
/** The darkness of bone is taken from within this many steps of the surface. */
const NEAR_STEPS = 4
/** The darkness of what lies beyond the scan, which speaks neither for an edge nor against it. */
const UNSEEN = 0.5
/** What counts against an edge: air behind it, which marks the skin, and each dark step that was crossed to reach it. */
const [AIR_COST, CROSSING_COST] = [0.6, 0.1]
/** Per millimetre: of moving at all, and of moving otherwise than a neighbour. */
const [MOVING_COST, BENDING_COST] = [0.001, 0.02]
/** Per mm², of a perfect edge. It is low because neighbours err together. */
const PRECISION = 0.02
const LEAST_SCORE = 0.05

/**
 * Where, within `reachMm` along each normal, tissue first gives way to the dark layer of CSF and bone. Neighbours choose
 * together, so that neither a sulcus nor a gap in that layer misleads them. `merit` is the sum of the edges' scores.
 */
export function findEdges(
  compute: Compute,
  unshaded: Unshaded,
  surface: Surface,
  reachMm: number,
): Targets & { merit: number } {
  const count = surface.areas.length
  const length = (2 * reachMm) / STEP_MM + 1
  const rows = darknessAlongNormals(compute, unshaded, surface, reachMm)
  const scores = compute.reserve(Float32Array, count * length)
  rows.forEach((row, vertex) => scoreEdges(row, scores.subarray(vertex * length, (vertex + 1) * length)))
  const beliefs = compute.copy(Float32Array, scores)
  agreeWithNeighbours(compute, [{ triangles: surface.triangles, scores: beliefs }], BENDING_COST * STEP_MM)
  const edges = { ...noTargets(compute, count), merit: 0 }
  rows.forEach((row, vertex) => {
    const best = indexOfLargest(beliefs.subarray(vertex * length, (vertex + 1) * length))
    // The edge lies between the last place in tissue and the next.
    const offsetMm = (best + 0.5) * STEP_MM - reachMm
    // Where the scan ends before the brain does, the brain reaches at least that far.
    if (Number.isNaN(row[BRAIN_STEPS + best + BONE_STEPS]) && offsetMm < STEP_MM) return
    const score = scores[vertex * length + best]
    edges.offsetsMm[vertex] = offsetMm
    edges.precisions[vertex] = (PRECISION * Math.max(LEAST_SCORE, score)) / (1 + ((2 * offsetMm) / reachMm) ** 2)
    edges.merit += score
  })
  return edges
}

/** A row per vertex: 0 for tissue and all that is brighter, 1 for what is as dark as this scan's bone, NaN beyond the scan. */
function darknessAlongNormals(
  compute: Compute,
  { image, tissueLevel }: Unshaded,
  surface: Surface,
  reachMm: number,
): Float32Array[] {
  const ruler = rulerBetween(-reachMm - BRAIN_STEPS * STEP_MM, reachMm + SCALP_STEPS * STEP_MM, STEP_MM)
  const { profiles } = sampleProfiles(compute, image, surface, ruler)
  const rows = Array.from(surface.areas, (_, vertex) =>
    profiles.subarray(vertex * ruler.length, (vertex + 1) * ruler.length),
  )
  const middle = -ruler.firstMm / STEP_MM
  const boneLevel = median(
    rows.map((row) => {
      let least = Infinity
      for (let at = middle - NEAR_STEPS; at <= middle + NEAR_STEPS; at++) if (row[at] < least) least = row[at]
      return least
    }),
  )
  const span = boneLevel < tissueLevel ? tissueLevel - boneLevel : tissueLevel
  for (let at = 0; at < profiles.length; at++) profiles[at] = clamp((tissueLevel - profiles[at]) / span, 0, 1)
  return rows
}

/** 1 for a perfect edge. `scores[0]` is that of `darkness[BRAIN_STEPS]`. */
function scoreEdges(darkness: Float32Array, scores: Float32Array): void {
  for (let place = 0, crossed = 0; place < scores.length; place++) {
    const at = BRAIN_STEPS + place
    let [inner, darkestInner, outer] = [0, 0, 0]
    for (let step = 1; step <= BRAIN_STEPS; step++) {
      const value = darkness[at - step] || 0
      inner += value / BRAIN_STEPS
      if (value > darkestInner) darkestInner = value
    }
    for (let step = 1; step <= BONE_STEPS; step++)
      outer += (darkness[at + step] >= 0 ? darkness[at + step] : UNSEEN) / BONE_STEPS
    let air = darkness[at + BONE_STEPS] >= 0 ? 1 : UNSEEN
    for (let step = BONE_STEPS; step <= SCALP_STEPS; step++) if (darkness[at + step] < air) air = darkness[at + step]
    crossed += (darkness[at - 1] || 0) ** 2
    const movedMm = Math.abs(place - (scores.length - 1) / 2) * STEP_MM
    scores[place] =
      outer - (inner + darkestInner) / 2 - AIR_COST * air - CROSSING_COST * crossed - MOVING_COST * movedMm
  }
}
