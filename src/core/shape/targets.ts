import type { Compute } from '../compute/compute.ts'
import { weighRows } from '../kernels/surface.wasm.ts'
import { overPoints } from './kernel-calls.ts'
import type { Ruler } from './profiles.ts'

/** Where the bone's boundary seems to lie: a step along each point's normal, and its precision (0 where unseen). */
export interface Targets {
  offsetsMm: Float32Array
  precisions: Float32Array
}

/** In the memory of `compute`. */
export function noTargets(compute: Compute, count: number): Targets {
  return { offsetsMm: compute.allocate(Float32Array, count), precisions: compute.allocate(Float32Array, count) }
}

/**
 * The mean of p(t) ~ exp(sharpness score(t) - t² / 2 spread²) along each normal, with half the ruler's reach as the
 * spread. A point counts for up to `observations`, by how narrow and how near p is, so that one with no edge, with
 * several or with a stray one leaves the say to its neighbours.
 */
export function softTargets(
  compute: Compute,
  scores: Float32Array,
  ruler: Ruler,
  sharpness: number,
  observations = 1,
): Targets {
  const count = scores.length / ruler.length
  const targets = noTargets(compute, count)
  const weighing = { sharpness, spreadMm: -ruler.firstMm / 2, observations }
  overPoints(compute, weighRows, count, { scores, ...ruler, ...weighing, ...targets }, 1024)
  return targets
}
