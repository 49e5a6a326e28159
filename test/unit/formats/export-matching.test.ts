import { expect, test } from 'vitest'
import { survey } from '../../../src/core/metrics/alignment.ts'
import { pairLabels } from '../../../src/core/metrics/pairing.ts'
import { IDENTITY } from '../../../src/core/volume/affine.ts'
import { applyMatching } from '../../../src/native-worker/export/matching.ts'

const mapOf = (...names) =>
  survey({
    dimensions: [names.length, 1, 1],
    voxelToLps: IDENTITY,
    voxels: Uint8Array.from(names, (_, at) => at + 1),
    labels: names.map((name, at) => ({ value: at + 1, name, colour: '#ffffff' })),
  })

test('matched labels become one structure, and those set apart stay apart, whatever they are called', () => {
  const { reference, test } = applyMatching(mapOf('Femur', 'Medial', 'Lateral'), mapOf('Femur', 'Cartilage'), [
    { reference: [2, 3], test: [2] },
    { reference: [1], test: [] },
    { reference: [], test: [1] },
  ])
  expect([[...reference.voxels], [...test.voxels]]).toEqual([
    [3, 2, 2],
    [1, 2],
  ])
  expect(reference.labels.map(({ name }) => name)).toEqual(['Cartilage', 'Femur of the reference'])
  expect(pairLabels(reference.labels, test.labels)).toEqual([
    { reference: [2], test: [2] },
    { reference: [3], test: [] },
    { reference: [], test: [1] },
  ])
})
