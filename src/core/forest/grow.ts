import type { Compute } from '../compute/compute.ts'
import { growTree } from '../kernels/grow-tree.wasm.ts'
import { seededRandom } from '../random.ts'
import { MAX_NODES, type FeatureTable, type Tree } from './tree.ts'

export interface GrowOptions {
  treeCount: number
  seed: number
  /** The fewest rows in a leaf. */
  minLeaf: number
  /** The most rows in a tree's bootstrap; by default as many as there are. */
  maxDraws?: number
  /** Leaves out the rows for which this is false. */
  uses?: (row: number) => boolean
}

export interface GrownForest {
  trees: Tree[]
  /** Per feature, the information gained by its splits, in nats per training row and tree. */
  gains: Float64Array
}

/** A random forest for `classes`, one from 0 to `classCount` - 1 per row. A seed gives the same trees on any threads. */
export function growForest(
  compute: Compute,
  { values, featureCount }: FeatureTable,
  classes: Uint8Array,
  classCount: number,
  { treeCount, seed, minLeaf, maxDraws = Infinity, uses = () => true }: GrowOptions,
): GrownForest {
  const { pool, poolEnds } = poolOf(classes, classCount, uses)
  const draws = Math.min(pool.length, maxDraws)
  const tests = Math.ceil(Math.sqrt(featureCount))
  const maxNodes = Math.min(MAX_NODES, 2 * Math.ceil(draws / minLeaf))
  const workLength = 4 + tests * (5 + 16 * classCount) + maxNodes * (classCount + 1) + draws + pool.length
  const random = seededRandom(seed)

  return compute.scratch(() => {
    const nLogN = compute.allocate(Float32Array, draws + 1)
    for (let n = 1; n <= draws; n++) nLogN[n] = n * Math.log(n)
    const allNodes = compute.allocate(Int32Array, treeCount * maxNodes)
    const allPosteriors = compute.allocate(Uint8Array, treeCount * maxNodes * classCount)
    const allGains = compute.allocate(Float32Array, treeCount * featureCount)
    const nodeCounts = compute.allocate(Int32Array, treeCount)
    compute.run(growTree, treeCount, {
      table: compute.share(Uint8Array, values),
      featureCount,
      classCount,
      pool: compute.copy(Int32Array, pool),
      poolEnds: compute.copy(Int32Array, poolEnds),
      draws,
      tests,
      minLeaf,
      maxNodes,
      seeds: compute.copy(
        Int32Array,
        Array.from({ length: treeCount }, () => random() * 2 ** 31),
      ),
      nLogN,
      work: compute.allocate(Int32Array, treeCount * workLength),
      workLength,
      allNodes,
      allPosteriors,
      allGains,
      nodeCounts,
    })
    const gains = new Float64Array(featureCount)
    allGains.forEach((gain, index) => (gains[index % featureCount] += gain / (draws * treeCount)))
    const trees = Array.from(nodeCounts, (count, tree) => ({
      nodes: allNodes.slice(tree * maxNodes, tree * maxNodes + count),
      posteriors: allPosteriors.slice(tree * maxNodes * classCount, (tree * maxNodes + count) * classCount),
    }))
    return { trees, gains }
  })
}

/** The rows that are used, in order of class, and where each class ends among them. */
function poolOf(classes: Uint8Array, classCount: number, uses: (row: number) => boolean) {
  const used = new Int32Array(classes.length)
  const next = new Int32Array(classCount + 1)
  let count = 0
  for (let row = 0; row < classes.length; row++) {
    if (!uses(row)) continue
    used[count++] = row
    next[classes[row] + 1]++
  }
  for (let k = 1; k < classCount; k++) next[k] += next[k - 1]
  const pool = new Int32Array(count)
  for (let n = 0; n < count; n++) pool[next[classes[used[n]]]++] = used[n]
  return { pool, poolEnds: next.subarray(0, classCount) }
}
