import type { Compute } from '../compute/compute.ts'
import { voteRows } from '../kernels/vote.wasm.ts'
import type { FeatureTable, Tree } from './tree.ts'

/** A block's rows stay in the cache while every tree passes over them. */
const ROWS_PER_BLOCK = 1024

/** The probability of each class in each row, a row's classes being neighbours. It is taken from `compute.allocate`. */
export function predictForest(
  compute: Compute,
  trees: readonly Tree[],
  { values, featureCount }: FeatureTable,
): Float32Array {
  const classCount = trees[0].posteriors.length / trees[0].nodes.length
  const rowCount = values.length / featureCount
  const probabilities = compute.allocate(Float32Array, rowCount * classCount)
  compute.scratch(() => {
    const nodeCount = trees.reduce((sum, { nodes }) => sum + nodes.length, 0)
    const allNodes = compute.allocate(Int32Array, nodeCount)
    const allPosteriors = compute.allocate(Uint8Array, nodeCount * classCount)
    const roots = compute.allocate(Int32Array, trees.length + 1)
    trees.forEach(({ nodes, posteriors }, tree) => {
      allNodes.set(nodes, roots[tree])
      allPosteriors.set(posteriors, roots[tree] * classCount)
      roots[tree + 1] = roots[tree] + nodes.length
    })
    compute.run(voteRows, Math.ceil(rowCount / ROWS_PER_BLOCK), {
      table: compute.share(Uint8Array, values),
      rowCount,
      rowsPerBlock: ROWS_PER_BLOCK,
      featureCount,
      classCount,
      allNodes,
      allPosteriors,
      roots,
      treeCount: trees.length,
      probabilities,
    })
  })
  return probabilities
}
