import { quantile } from '../../volume/statistics.ts'
import type { Volume } from '../../volume/volume.ts'
import { rulerBetween, sampleProfiles, withinSlices, type Ruler } from '../../shape/profiles.ts'
import type { Targets } from '../../shape/shape-model.ts'
import type { OrientedPoints } from '../../shape/surface.ts'

/** How marrow looks in this scan, in the working image's logarithmic units. */
export interface Marrow {
  level: number
  /** Well above the muscle and tendons around it, as without fat suppression. */
  bright: boolean
  /** The joint space is brighter. It is not beside bright marrow, or where a long echo time darkens the cartilage. */
  brighterJoint: boolean
}

/** Per point, how much each place along its normal looks like the bone's boundary. NaN beyond the scan. */
export interface BoundaryScores {
  ruler: Ruler
  scores: Float32Array
}

const INSIDE_MM = 5
const OUTSIDE_MM = 3
/** The step in log intensity at which an edge counts half. */
const CONTRAST = 0.25
const MARROW_SPREAD = 0.1
/** The boundary lies this far into the dark line from the edge that shows it. */
const INTO_CORTEX_MM = 0.2

/** A quantile of the intensities between two distances along the normals. */
export function levelAt(image: Volume, placed: OrientedPoints, fromMm: number, toMm: number, fraction = 0.5): number {
  return quantile(
    sampleProfiles(image, placed, rulerBetween(fromMm, toMm, 1))
      .filter(Number.isFinite)
      .sort(),
    fraction,
  )
}

const saturate = (step: number): number => step / (CONTRAST + Math.abs(step))

/** What every contrast shares: even marrow, then the dark line of the cortex, then something brighter. */
export function scoreBoundaries(image: Volume, placed: OrientedPoints, ruler: Ruler, marrow: Marrow): BoundaryScores {
  const { firstMm, stepMm, length } = ruler
  const perMm = Math.round(1 / stepMm)
  const [before, after] = [INSIDE_MM * perMm, OUTSIDE_MM * perMm]
  const width = length + before + after
  const rays = withinSlices(image, placed)
  const edgeMm = marrow.bright ? -INTO_CORTEX_MM : INTO_CORTEX_MM
  const profiles = sampleProfiles(image, rays, { firstMm: firstMm + edgeMm - before * stepMm, stepMm, length: width })
  const scoreAt = marrow.bright ? scoreFall : scoreRise
  const scores = new Float32Array(rays.clarity.length * length)
  for (let v = 0; v < rays.clarity.length; v++) {
    for (let s = 0; s < length; s++) {
      scores[v * length + s] = rays.clarity[v] * scoreAt(profiles, v * width + before + s, perMm, marrow.level)
    }
  }
  return { ruler, scores }
}

/** Bright marrow shows its boundary by the fall into the cortex. */
function scoreFall(profile: Float32Array, at: number, perMm: number, marrow: number): number {
  const half = (perMm + 1) >> 1
  let inside = 0
  let unlike = 0
  let seen = 0
  for (let s = at - perMm; s >= at - INSIDE_MM * perMm && !Number.isNaN(profile[s]); s--, seen++) {
    inside += profile[s]
    unlike += Math.abs(profile[s] - marrow)
  }
  const line = (profile[at + perMm] + profile[at + half]) / 2
  return (
    0.6 * saturate((profile[at - perMm] + inside / seen) / 2 - line) +
    0.4 * saturate(profile[at - half] - profile[at + half]) +
    0.15 * saturate(brightestBeyond(profile, at, perMm) - line) -
    0.7 * saturate(unlike / seen)
  )
}

/**
 * Dark marrow shows its boundary by the rise out of the cortex. A ligament gives the same rise, but has bright tissue
 * beneath it, so an edge is trusted less the brighter it is inside, or the more the signal has already
 * rebounded from a deeper line. In a marrow lesion the shape model then decides.
 */
function scoreRise(profile: Float32Array, at: number, perMm: number, marrow: number): number {
  const half = (perMm + 1) >> 1
  let peak = -Infinity
  let rebound = 0
  let inside = 0
  let unlike = 0
  let seen = 0
  for (let s = at - perMm; s >= at - INSIDE_MM * perMm && !Number.isNaN(profile[s]); s--, seen++) {
    inside += profile[s]
    if (profile[s] > peak) peak = profile[s]
    if (peak - profile[s] > rebound) rebound = peak - profile[s]
    // The cortex may darken the last 2 mm.
    if (profile[s] > marrow) unlike += profile[s] - marrow
    else if (s < at - 2 * perMm) unlike += 0.4 * (marrow - profile[s])
  }
  const line = Math.min(profile[at - half], profile[at - perMm])
  const beneath = profile[at - 3 * perMm] > inside / seen ? profile[at - 3 * perMm] : inside / seen
  const edge =
    0.8 * saturate(profile[at + half] - profile[at - half]) +
    0.4 * saturate(brightestBeyond(profile, at, perMm) - line) +
    0.6 * saturate(Math.min(marrow + MARROW_SPREAD, beneath) - line)
  const excess = Math.max(0, Math.max(peak - marrow, rebound) - MARROW_SPREAD) / (2 * MARROW_SPREAD)
  return edge / (1 + excess * excess) - 0.7 * saturate(unlike / seen)
}

/** Further tissue counts for less. */
function brightestBeyond(profile: Float32Array, at: number, perMm: number): number {
  let brightest = profile[at + perMm]
  for (let s = perMm + 1; s <= OUTSIDE_MM * perMm; s++) {
    const faded = profile[at + s] - (0.08 * (s - perMm)) / perMm
    if (faded > brightest) brightest = faded
  }
  return brightest
}

/**
 * The mean of p(t) ~ exp(sharpness score(t) - t² / 2 spread²) along each normal. A point counts by how narrow and
 * how near p is, so that one with no edge, with several or with a stray one leaves the say to its neighbours.
 */
export function softTargets({ ruler, scores }: BoundaryScores, sharpness: number, spreadMm: number): Targets {
  const { firstMm, stepMm, length } = ruler
  const count = scores.length / length
  const targets = { offsetsMm: new Float32Array(count), precisions: new Float32Array(count) }
  const centre = Math.round(-firstMm / stepMm)
  for (let v = 0; v < count; v++) {
    const here = scores[v * length + centre]
    if (Number.isNaN(here)) continue
    let total = 0
    let first = 0
    let second = 0
    for (let s = 0; s < length; s++) {
      const mm = firstMm + s * stepMm
      const score = scores[v * length + s]
      const p = Math.exp(
        Math.min(60, sharpness * (Number.isNaN(score) ? 0 : score - here)) - 0.5 * (mm / spreadMm) ** 2,
      )
      total += p
      first += p * mm
      second += p * mm * mm
    }
    const mean = first / total
    targets.offsetsMm[v] = mean
    targets.precisions[v] = 1 / (1 + second / total - mean ** 2 + ((2 * mean) / spreadMm) ** 2)
  }
  return targets
}
