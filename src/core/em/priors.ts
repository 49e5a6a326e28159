import type { Compute } from '../compute/compute.ts'
import { takeLogarithms } from '../kernels/lattice.wasm.ts'
import { gather, type Lattice } from './lattice.ts'

/** Planes of log2 prior. A prior of zero becomes 1e-30, which no intensity within reason overcomes. */
export function logPriorPlanes(compute: Compute, lattice: Lattice, prior: readonly ArrayLike<number>[]): Float32Array {
  const planes = gather(compute, lattice, prior)
  compute.run(takeLogarithms, prior.length, { planes, planeLength: lattice.planeLength, least: 1e-30 })
  return planes
}
