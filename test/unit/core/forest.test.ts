import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { growForest } from '../../../src/core/forest/grow.ts'
import { predictForest } from '../../../src/core/forest/predict.ts'
import { isSoundTree } from '../../../src/core/forest/tree.ts'
import { seededRandom } from '../../../src/core/random.ts'

const compute = new Compute()
const FEATURES = 7
const OPTIONS = { treeCount: 24, seed: 1, minLeaf: 3 }

function problem(seed, rows, classOf) {
  const random = seededRandom(seed)
  const values = Uint8Array.from({ length: rows * FEATURES }, () => 256 * random())
  const classes = Uint8Array.from({ length: rows }, (_, row) => classOf(values.subarray(row * FEATURES), random))
  return { table: { values, featureCount: FEATURES }, classes }
}

const chequers = (row) => (row[0] > 200 ? 2 : Number(row[2] > 100 !== row[5] > 150))

test('learns three classes that no single feature separates, and names the features that matter', () => {
  const [training, unseen] = [problem(1, 6000, chequers), problem(2, 1027, chequers)]
  const { trees, gains } = growForest(compute, training.table, training.classes, 3, OPTIONS)
  const probabilities = predictForest(compute, trees, unseen.table)
  const right = unseen.classes.filter((k, row) => probabilities[3 * row + k] > 0.5).length
  expect(right / unseen.classes.length).toBeGreaterThan(0.97)
  for (let row = 0; row < unseen.classes.length; row++) {
    expect(probabilities.subarray(3 * row, 3 * row + 3).reduce((sum, p) => sum + p)).toBeCloseTo(1, 2)
  }
  expect(Math.min(gains[0], gains[2], gains[5])).toBeGreaterThan(5 * Math.max(gains[1], gains[3], gains[4], gains[6]))
  expect(trees.every((tree) => isSoundTree(tree, FEATURES, 3))).toBe(true)
})

test('gains the whole entropy of classes that one threshold separates', () => {
  const { table, classes } = problem(3, 8000, (row) => Number(row[4] >= 64))
  const { gains } = growForest(compute, table, classes, 2, { ...OPTIONS, minLeaf: 1 })
  expect(gains.reduce((sum, gain) => sum + gain)).toBeCloseTo(-0.25 * Math.log(0.25) - 0.75 * Math.log(0.75), 1)
})

test('gives the true probability of noisy classes', () => {
  const { table, classes } = problem(4, 20000, (row, random) => Number(random() < row[1] / 255))
  const { trees } = growForest(compute, table, classes, 2, { ...OPTIONS, minLeaf: 100 })
  const probabilities = predictForest(compute, trees, table)
  const error = classes.reduce(
    (sum, _, row) => sum + Math.abs(probabilities[2 * row + 1] - table.values[row * FEATURES + 1] / 255),
    0,
  )
  expect(error / classes.length).toBeLessThan(0.04)
})

test('depends on the seed, and not on rows that are left out', () => {
  const { table, classes } = problem(5, 500, chequers)
  const grow = (known, seed) => growForest(compute, table, known, 3, { ...OPTIONS, seed, uses: (row) => row < 400 })
  expect(grow(classes.slice().fill(1, 400), 1)).toEqual(grow(classes, 1))
  expect(grow(classes, 2).trees).not.toEqual(grow(classes, 1).trees)
})

test('tells a tree that would loop or read out of bounds', () => {
  const node = (threshold, feature, left) => threshold | (feature << 8) | (left << 18)
  const sound = (root) =>
    isSoundTree({ nodes: Int32Array.of(root, node(255, 0, 1), node(255, 0, 2)), posteriors: new Uint8Array(6) }, 4, 2)
  expect([node(9, 3, 1), node(9, 4, 1), node(9, 3, 2), node(9, 3, 0)].map(sound)).toEqual([true, false, false, false])
})
