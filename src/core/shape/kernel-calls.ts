// What calls to the kernels on points and surfaces share.
import type { Compute } from '../compute/compute.ts'
import type { Task } from '../compute/task.ts'
import { sum } from '../numbers.ts'
import type { Affine } from '../volume/affine.ts'
import type { Vec3 } from '../volume/vector.ts'

/** For a kernel that does a row of work for each. */
const POINTS_PER_BLOCK = 256

export const blocksFor = (count: number, perBlock = POINTS_PER_BLOCK): number => Math.ceil(count / perBlock)

/** Runs a kernel on `count` points. */
export function overPoints<Arguments>(
  compute: Compute,
  kernel: Task<Arguments & { count: number; perBlock: number }>,
  count: number,
  args: Arguments,
  perBlock = POINTS_PER_BLOCK,
): void {
  compute.run(kernel, blocksFor(count, perBlock), { ...args, count, perBlock })
}

/** As `kernels/include/space.as.ts` reads them. */
export function packVectors(compute: Compute, vectors: readonly Vec3[]): Float32Array {
  const packed = compute.reserve(Float32Array, 4 * vectors.length)
  for (let n = 0; n < vectors.length; n++) for (let i = 0; i < 4; i++) packed[4 * n + i] = i < 3 ? vectors[n][i] : 0
  return packed
}

export const vectorsOf = ({ axes, origin }: Affine): Vec3[] => [...axes, origin]

export const packAffines = (compute: Compute, affines: readonly Affine[]): Float32Array =>
  packVectors(compute, affines.flatMap(vectorsOf))

export function endToEnd(compute: Compute, lists: readonly Float32Array[]): Float32Array {
  const joined = compute.reserve(Float32Array, sum(lists.map(({ length }) => length)))
  let start = 0
  for (const list of lists) {
    joined.set(list, start)
    start += list.length
  }
  return joined
}
