import { expect, test } from 'vitest'
import { meanAndSpread } from '../../../src/renderer/batch/mean-and-spread.ts'

test.each([
  [[0.7, 0.8, 0.9], '0.80 ± 0.10'],
  [[0, 1, null, undefined], '0.50 ± 0.71 (n = 2)'],
  [[0.5], '0.50'],
  [[null], '–'],
])('%j reads %s', (values, text) => {
  expect(meanAndSpread(values, 2)).toBe(text)
})
