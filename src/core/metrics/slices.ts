import type { LabelVoxels } from '../volume/labels.ts'
import type { Axis } from '../volume/vector.ts'
import { spacingMm, type Grid, type Volume } from '../volume/volume.ts'
import type { LabelPair } from './pairing.ts'

/** Voxel counts per slice, summed over the pairs. A voxel with the wrong label counts on both sides. */
export interface SliceDisagreement {
  both: Uint32Array
  onlyReference: Uint32Array
  onlyTest: Uint32Array
}

/** For each label value, 1 + the index of its pair, or 0. */
export function pairOfValue(pairs: readonly LabelPair[], side: keyof LabelPair): Uint16Array {
  const table = new Uint16Array(65536)
  pairs.forEach((pair, index) => pair[side].forEach((value) => (table[value] = index + 1)))
  return table
}

/** Of two maps on one grid, in the slices across `axis`. */
export function disagreementPerSlice(
  reference: Volume<LabelVoxels>,
  test: Volume<LabelVoxels>,
  pairs: readonly LabelPair[],
  axis: Axis,
): SliceDisagreement {
  const [nx, ny, nz] = reference.dimensions
  const [both, onlyReference, onlyTest] = [0, 1, 2].map(() => new Uint32Array(reference.dimensions[axis]))
  const [referencePair, testPair] = [pairOfValue(pairs, 'reference'), pairOfValue(pairs, 'test')]
  const [referenceVoxels, testVoxels] = [reference.voxels, test.voxels]
  for (let k = 0, offset = 0; k < nz; k++) {
    for (let j = 0; j < ny; j++) {
      for (let i = 0; i < nx; i++, offset++) {
        const a = referencePair[referenceVoxels[offset]]
        const b = testPair[testVoxels[offset]]
        if ((a | b) === 0) continue
        const slice = axis === 0 ? i : axis === 1 ? j : k
        if (a === b) both[slice]++
        if (a !== b && a !== 0) onlyReference[slice]++
        if (a !== b && b !== 0) onlyTest[slice]++
      }
    }
  }
  return { both, onlyReference, onlyTest }
}

/** The axis that a scan was most likely sliced across: the coarsest, and the last where they are alike. */
export function sliceAxis(grid: Grid): Axis {
  const spacing = spacingMm(grid)
  return ([1, 0] as const).reduce<Axis>((best, axis) => (spacing[axis] > 1.2 * spacing[best] ? axis : best), 2)
}
