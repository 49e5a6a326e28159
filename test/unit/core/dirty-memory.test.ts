import { resolve } from 'node:path'
import { crc32 } from 'node:zlib'
import { expect, test } from 'vitest'
import { syntheticHead } from '../../../src/core/brain/demo/scan.ts'
import { BRAIN_MODEL_FORMAT } from '../../../src/core/brain/model.ts'
import { BRAIN_MAPS, brainParametersSchema } from '../../../src/core/brain/parameters.ts'
import { segmentBrain } from '../../../src/core/brain/segment.ts'
import { Compute } from '../../../src/core/compute/compute.ts'
import { findBones } from '../../../src/core/knee/bones/find-bones.ts'
import { NO_GUIDES } from '../../../src/core/knee/bones/guides.ts'
import { measureKnee } from '../../../src/core/knee/cartilage/measure.ts'
import { segmentCartilage } from '../../../src/core/knee/cartilage/segment-cartilage.ts'
import { kneeParameters } from '../../../src/core/knee/parameters.ts'
import { BACKGROUND_STROKE, lesionParameters, STROKE_LABELS } from '../../../src/core/lesion/parameters.ts'
import { predictLesions } from '../../../src/core/lesion/segment.ts'
import { predictFromStrokes, prepareForStrokes } from '../../../src/core/lesion/strokes.ts'
import { maskAbove } from '../../../src/core/volume/labels.ts'
import { readModelFile } from '../../../src/formats/model-file.ts'
import { LESION_MODEL } from '../../../src/native-worker/lesion/model-format.ts'
import { resourcePath } from '../../../src/native-worker/resources.ts'
import { DirtyCompute } from '../../support/dirty-compute.ts'
import { model as kneeModel, thickDemo } from '../../support/knee.ts'
import { lesionCase } from '../../support/lesions.ts'

const brainModel = await readModelFile(resourcePath('brain.model'), BRAIN_MODEL_FORMAT)
const lesionModel = await readModelFile(resolve(import.meta.dirname, '../../fixtures/lesion-v1.model'), LESION_MODEL)
const head = syntheticHead([2.3, 2.5, 3], ['t1'])
const checksum = ({ voxels }) => crc32(voxels)

function brain(compute) {
  const parameters = brainParametersSchema.parse({})
  const scan = { channels: [head.images.t1], mask: maskAbove(head.labels, 0), maskOrigin: 'given' }
  const task = { ...scan, model: brainModel, parameters, maps: BRAIN_MAPS }
  const { labels, maps, details } = segmentBrain(compute, task, () => {})
  return [Array.from(maps, ({ volume }) => checksum(volume)), checksum(labels), details]
}

function knee(compute) {
  const { image } = thickDemo
  const { labels: bones, placed } = findBones(compute, image, kneeModel, { guides: NO_GUIDES }, () => {})
  const { labels, posterior } = segmentCartilage(compute, image, bones, kneeModel, placed, kneeParameters.parse({}))
  return [measureKnee(compute, kneeModel, labels).compartments, checksum(labels), checksum(posterior)]
}

function lesions(compute) {
  const { flair, t1, mask } = lesionCase(7)
  const input = { channels: [flair, t1], mask }
  return predictLesions(compute, lesionModel, input, lesionParameters.parse({})).probabilities.map(checksum)
}

function strokes(compute) {
  const { flair, mask, labels } = lesionCase(7)
  const voxels = mask.voxels.map((inside, at) => (at % 23 ? 0 : labels.voxels[at] || inside * BACKGROUND_STROKE))
  const scan = prepareForStrokes(compute, { channels: [flair] }, ['MR'])
  return predictFromStrokes(compute, scan, { ...mask, voxels, labels: STROKE_LABELS }).probabilities.map(checksum)
}

test.for([
  ['a brain', brain],
  ['a knee', knee],
  ['lesions', lesions],
  ['strokes', strokes],
])('the result for %s is the same in used memory, and in any order of blocks', { timeout: 120_000 }, ([, solve]) => {
  const fresh = solve(new Compute())
  // As floats, NaN and about 195: a comparison would hide the first, and a weight of zero the second.
  for (const byte of [255, 67]) expect(solve(new DirtyCompute(byte))).toEqual(fresh)
})
