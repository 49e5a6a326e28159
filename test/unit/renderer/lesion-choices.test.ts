import { expect, test } from 'vitest'
import { casesOfStudy, guessChannels, guessLabels } from '../../../src/renderer/workflows/lesion/choices.ts'

const named = (...names) => names.map((name) => ({ id: name, name, modality: '', origin: 'imported', labels: [] }))

test('two people in one folder are two cases, each with their own channels', () => {
  const study = named('case1_t1', 'case1_flair', 'case2_t1', 'case2_flair')
  expect(casesOfStudy('flair', study).map((series) => guessChannels(['flair', 't1'], series, study))).toEqual([
    ['case1_flair', 'case1_t1'],
    ['case2_flair', 'case2_t1'],
  ])
})

test("a channel that one person lacks is not taken from another's", () => {
  const study = named('case1_t1', 'case1_flair', 'case2_flair')
  expect(guessChannels(['flair', 't1'], study[2], study)).toEqual(['case2_flair', undefined])
})

test('pictures with no contrast in their names are a case each', () => {
  expect(casesOfStudy('image', named('001', '002'))).toHaveLength(2)
})

test('the file called labels is taken before other files, and a correction before it', () => {
  const files = named('labels', 'labels_multiclass', 'mask')
  expect(guessLabels(files).id).toBe('labels')
  expect(guessLabels([...files, { ...named('labels (copy)')[0], origin: 'manual' }]).id).toBe('labels (copy)')
})
