import type { Compute } from '../compute/compute.ts'
import { takeLogarithms } from '../kernels/lattice.wasm.ts'
import type { Volume } from '../volume/volume.ts'
import type { Lattice } from './lattice.ts'
import { gather, gatherInto, planeAt } from './planes.ts'

export type LogOdds = readonly (Volume<Float32Array> | undefined)[]

/** Planes of log2 prior. A prior of zero becomes 1e-30, which no intensity within reason overcomes. */
export function logPriorPlanes(compute: Compute, lattice: Lattice, prior: readonly ArrayLike<number>[]): Float32Array {
  const planes = gather(compute, lattice, prior)
  compute.run(takeLogarithms, prior.length, { planes, planeLength: lattice.planeLength, least: 1e-30 })
  return planes
}

/** The same from natural log odds on a coarser grid of the lattice's extent. A class without a volume has 0. */
export function interpolatedLogPrior(compute: Compute, lattice: Lattice, logOdds: LogOdds): Float32Array {
  const planes = compute.allocate(Float32Array, logOdds.length * lattice.planeLength)
  for (const [k, coarse] of logOdds.entries()) {
    if (coarse) gatherInto(compute, lattice, coarse, planeAt(lattice, planes, k), Math.LOG2E)
  }
  return planes
}
