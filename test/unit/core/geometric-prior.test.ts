import { expect, test } from 'vitest'
import { learnClassTable, lookUpClasses } from '../../../src/core/geometric-prior/class-table.ts'
import { seededRandom } from '../../../src/core/random.ts'

test('a class table recovers a known conditional probability of two features', () => {
  const random = seededRandom(1)
  const truth = (x, y) => 0.1 + 0.05 * x + 0.1 * y
  const features = [10, 3].map((span) => Float32Array.from({ length: 200_000 }, () => span * random()))
  const classes = features[0].map((x, sample) => Number(random() < truth(x, features[1][sample])))
  const axes = [
    { min: 0, max: 10, bins: 21, sigma: 0.5 },
    { min: 0, max: 3, bins: 13, sigma: 0.25 },
  ]
  const planes = [new Float32Array(3), new Float32Array(3)]
  const [xs, ys] = [
    [2.2, 5, 8.3],
    [0.9, 2.1, 1.4],
  ]
  lookUpClasses(learnClassTable(axes, 2, [{ features, classes }]), [xs, ys], planes)
  for (const [sample, x] of xs.entries()) {
    expect(Math.abs(planes[1][sample] - truth(x, ys[sample]))).toBeLessThan(0.02)
    expect(planes[0][sample] + planes[1][sample]).toBeCloseTo(1, 5)
  }
})
