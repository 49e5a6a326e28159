import type { Compute } from '../compute/compute.ts'
import { growForest } from '../forest/grow.ts'
import { predictForest } from '../forest/predict.ts'
import type { FeatureTable, Tree } from '../forest/tree.ts'
import { clamp } from '../numbers.ts'
import type { Random } from '../random.ts'
import { DESCRIPTOR_COUNT } from './descriptors.ts'

/** The trees of each round. */
const TREE_COUNTS = [12, 12, 24]
const MIN_LEAF = 10
/** An unpainted voxel joins the lesion above one probability, and the background below the other. */
const [LIKELY, UNLIKELY] = [0.4, 0.2]
/** The most that a painted voxel's measures are moved, in bytes. Its values are moved half as far. */
const JITTER = 20

/**
 * A forest from a few painted voxels, the first rows of `table`, and many unpainted ones. Those start as background,
 * which most of any scan is, and then take the class that each round is sure of. So the lesion spreads from the middle,
 * where people paint, to its rim, and tissues that nobody painted stay background.
 */
export function selfTrain(
  compute: Compute,
  table: FeatureTable,
  painted: readonly number[],
  classCount: number,
  random: Random,
): Tree[] {
  const { values, featureCount } = table
  const first = painted.length
  const unpainted = { values: values.subarray(first * featureCount), featureCount }
  const classes = new Uint8Array(values.length / featureCount)
  classes.set(painted)
  // The voxels of a stroke are so alike that a tree would otherwise fence in just them.
  for (let at = 0; at < first * featureCount; at++) {
    const reach = at % DESCRIPTOR_COUNT === 0 ? JITTER / 2 : JITTER
    values[at] = clamp(values[at] + Math.round(reach * (random() - random())), 0, 255)
  }

  let trees: Tree[] = []
  for (const treeCount of TREE_COUNTS) {
    const used = classes.map((_, row) => Number(row < first || row % 4 === 0))
    if (trees.length > 0) {
      const probabilities = predictForest(compute, trees, unpainted)
      for (let row = first, at = 0; row < classes.length; row++, at += classCount) {
        let likeliest = 1
        for (let k = 2; k < classCount; k++) if (probabilities[at + k] > probabilities[at + likeliest]) likeliest = k
        const lesion = 1 - probabilities[at]
        classes[row] = lesion > LIKELY ? likeliest : 0
        used[row] = Number(lesion > LIKELY || (lesion < UNLIKELY && row % 2 === 0))
      }
    }
    const options = { treeCount, seed: random() * 2 ** 31, minLeaf: MIN_LEAF, uses: (row: number) => used[row] === 1 }
    trees = growForest(compute, table, classes, classCount, options).trees
  }
  return trees
}
