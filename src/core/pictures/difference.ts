import type { LabelPair } from '../metrics/pairing.ts'
import { pairOfValue } from '../metrics/slices.ts'
import type { LabelVoxels } from '../volume/labels.ts'

/** Blue against orange can be told apart with any common colour vision. Agreement is faint, so that the eye goes to the rest. */
export const DIFFERENCES = {
  both: { value: 1, name: 'Both', colour: '#8fd3a8', opacity: 0.25 },
  onlyReference: { value: 2, name: 'Only reference', colour: '#5aa9ff', opacity: 0.9 },
  onlyTest: { value: 3, name: 'Only test', colour: '#ff9440', opacity: 0.9 },
  conflict: { value: 4, name: 'Labels differ', colour: '#f070d8', opacity: 0.9 },
}

/** A function that gives each voxel of two maps on one grid the value of its kind in `DIFFERENCES`, or zero. */
export function differencesUnder(
  pairs: readonly LabelPair[],
): (reference: LabelVoxels, test: LabelVoxels) => Uint8Array {
  const { both, onlyReference, onlyTest, conflict } = DIFFERENCES
  const [referencePair, testPair] = [pairOfValue(pairs, 'reference'), pairOfValue(pairs, 'test')]
  return (reference, test) => {
    const kinds = new Uint8Array(reference.length)
    for (let offset = 0; offset < kinds.length; offset++) {
      const first = referencePair[reference[offset]]
      const second = testPair[test[offset]]
      if (first === 0 && second === 0) continue
      kinds[offset] = (first === second ? both : second === 0 ? onlyReference : first === 0 ? onlyTest : conflict).value
    }
    return kinds
  }
}
