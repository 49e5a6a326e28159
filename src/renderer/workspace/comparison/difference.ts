import { largestComponent } from '../../../core/filters/components.ts'
import type { LabelPair } from '../../../core/metrics/pairing.ts'
import { DIFFERENCES, differencesUnder } from '../../../core/pictures/difference.ts'
import { transformPoint } from '../../../core/volume/affine.ts'
import { maskAbove, type LabelVoxels } from '../../../core/volume/labels.ts'
import { sliceGrid, type Plane } from '../../../core/volume/planes.ts'
import { indexOfOffset, withVoxels, type Mask, type Volume } from '../../../core/volume/volume.ts'
import { drawLabels, type Overlay } from '../../viewer/overlays.ts'
import { sharedSlice } from '../../viewer/shared-slice.ts'
import { jumpTo, showSlice } from '../navigation.ts'

type Labels = Volume<LabelVoxels>

/** Gives each voxel of a slice the value of its kind in `DIFFERENCES`, or zero. */
function differences(reference: Labels, test: Labels, pairs: LabelPair[]): (plane: Plane, slice: number) => Mask {
  const kindsOf = differencesUnder(pairs)
  return (plane, slice) => {
    const [a, b] = [reference, test].map((map) => sharedSlice(map, plane, slice).voxels)
    return withVoxels(sliceGrid(reference, plane, slice), kindsOf(a, b))
  }
}

export function differenceOverlay(reference: Labels, test: Labels, pairs: LabelPair[]): Overlay {
  const kindsIn = differences(reference, test, pairs)
  const layers = Map.groupBy(Object.values(DIFFERENCES), ({ opacity }) => opacity)
  return (context, plane, slice) => {
    const kinds = kindsIn(plane, slice)
    for (const [fillOpacity, layer] of layers) {
      const colours = new Map(layer.map(({ value, colour }) => [value, colour]))
      drawLabels(context, kinds, { colours, fillOpacity, outline: false })
    }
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
  const patch = largestComponent(maskAbove(kinds, DIFFERENCES.both.value)).voxels
  const offsets = Array.from(patch.keys().filter((offset) => patch[offset] !== 0))
  if (offsets.length === 0) showSlice(plane, slice)
  else jumpTo(transformPoint(kinds.voxelToLps, indexOfOffset(kinds, offsets[offsets.length >> 1])))
}
