import { survey, type SurveyedMap } from '../../core/metrics/alignment.ts'
import { meaningOf, type LabelPair } from '../../core/metrics/pairing.ts'
import type { Label } from '../../core/volume/labels.ts'

/**
 * Gives the labels of each pair one number and one name on both sides, so that tables and pictures alike compare them
 * as the user matched them. The test keeps its numbers, and a label that is in no pair.
 */
export function applyMatching(
  reference: SurveyedMap,
  test: SurveyedMap,
  pairs: readonly LabelPair[],
): { reference: SurveyedMap; test: SurveyedMap } {
  const becomes = { reference: new Map<number, Label>(), test: new Map(test.labels.map((one) => [one.value, one])) }
  const taken = new Set(test.labels.map(({ value }) => value))
  for (const pair of pairs) {
    const theirs = reference.labels.filter(({ value }) => pair.reference.includes(value))
    const own = test.labels.filter(({ value }) => pair.test.includes(value))
    const sides = [own, theirs].filter(({ length }) => length > 0).sort((a, b) => a.length - b.length)
    if (sides.length === 0) continue
    const named = sides.find((side) => side.every(meaningOf)) ?? (own.length > 0 ? own : theirs)
    let { value } = own[0] ?? theirs[0]
    let name = named.map((one) => one.name).join(' + ')
    if (own.length === 0) {
      // With a number or a name of the test's, it would be paired after all.
      while (taken.has(value)) value++
      taken.add(value)
      name = `${name} of the reference`
    }
    const label = { ...named[0], value, name }
    for (const one of theirs) becomes.reference.set(one.value, label)
    for (const one of own) becomes.test.set(one.value, label)
  }
  return { reference: relabelled(reference, becomes.reference), test: relabelled(test, becomes.test) }
}

function relabelled(map: SurveyedMap, becomes: Map<number, Label>): SurveyedMap {
  const values = new Uint16Array(65536)
  for (const [from, { value }] of becomes) values[from] = value
  const voxels = new Uint16Array(map.voxels.length)
  for (let offset = 0; offset < voxels.length; offset++) voxels[offset] = values[map.voxels[offset]]
  return survey({ ...map, voxels, labels: [...new Set(becomes.values())] })
}

/** As `lamina compare --map` writes it. */
export function describeMatching(pairs: readonly LabelPair[]): string {
  const matched = pairs.filter(({ reference, test }) => reference.length > 0 && test.length > 0)
  return matched.map(({ reference, test }) => `${reference.join('+')}=${test.join('+')}`).join(', ') || 'none'
}
