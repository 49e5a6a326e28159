import { largestComponent } from '../../../core/filters/components.ts'
import type { LabelPair } from '../../../core/metrics/pairing.ts'
import { pairOfValue } from '../../../core/metrics/slices.ts'
import { transformPoint } from '../../../core/volume/affine.ts'
import { maskAbove, type LabelVoxels } from '../../../core/volume/labels.ts'
import { sliceGrid, type Plane } from '../../../core/volume/planes.ts'
import { indexOfOffset, withVoxels, type Mask, type Volume } from '../../../core/volume/volume.ts'
import { drawLabels, type Overlay } from '../../viewer/overlays.ts'
import { sharedSlice } from '../../viewer/shared-slice.ts'
import { jumpTo, showSlice } from '../navigation.ts'

/** Blue against orange can be told apart with any common colour vision. */
export const DIFFERENCES = {
  both: { value: 1, title: 'Both', colour: '#8fd3a8' },
  onlyReference: { value: 2, title: 'Only reference', colour: '#5aa9ff' },
  onlyTest: { value: 3, title: 'Only test', colour: '#ff9440' },
  conflict: { value: 4, title: 'Labels differ', colour: '#f070d8' },
}

type Labels = Volume<LabelVoxels>

const { both, onlyReference, onlyTest, conflict } = DIFFERENCES

/** Gives each voxel of a slice the value of its kind in `DIFFERENCES`, or zero. */
function differences(reference: Labels, test: Labels, pairs: LabelPair[]): (plane: Plane, slice: number) => Mask {
  const [referencePair, testPair] = [pairOfValue(pairs, 'reference'), pairOfValue(pairs, 'test')]
  return (plane, slice) => {
    const [a, b] = [reference, test].map((map) => sharedSlice(map, plane, slice).voxels)
    const kinds = new Uint8Array(a.length)
    for (let offset = 0; offset < kinds.length; offset++) {
      const first = referencePair[a[offset]]
      const second = testPair[b[offset]]
      if (first === 0 && second === 0) continue
      kinds[offset] = (first === second ? both : second === 0 ? onlyReference : first === 0 ? onlyTest : conflict).value
    }
    return withVoxels(sliceGrid(reference, plane, slice), kinds)
  }
}

export function differenceOverlay(reference: Labels, test: Labels, pairs: LabelPair[]): Overlay {
  const kindsIn = differences(reference, test, pairs)
  const coloursOf = (...kinds: (typeof both)[]): Map<number, string> =>
    new Map(kinds.map(({ value, colour }) => [value, colour]))
  return (context, plane, slice) => {
    const kinds = kindsIn(plane, slice)
    // Agreement is faint, so that the eye goes to the rest.
    drawLabels(context, kinds, { colours: coloursOf(both), fillOpacity: 0.25, outline: false })
    drawLabels(context, kinds, {
      colours: coloursOf(onlyReference, onlyTest, conflict),
      fillOpacity: 0.9,
      outline: false,
    })
  }
}

/** Goes to a slice, and there to the middle voxel of its largest patch of disagreement. */
export function showDisagreement(
  reference: Labels,
  test: Labels,
  pairs: LabelPair[],
  plane: Plane,
  slice: number,
): void {
  const kinds = differences(reference, test, pairs)(plane, slice)
  const patch = largestComponent(maskAbove(kinds, both.value)).voxels
  const offsets = Array.from(patch.keys().filter((offset) => patch[offset] !== 0))
  if (offsets.length === 0) showSlice(plane, slice)
  else jumpTo(transformPoint(kinds.voxelToLps, indexOfOffset(kinds, offsets[offsets.length >> 1])))
}
