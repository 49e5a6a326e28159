import type { Compute } from '../compute/compute.ts'
import { connectedComponents, fillHoles } from '../filters/components.ts'
import { smooth } from '../filters/gaussian.ts'
import { dilate, erode } from '../filters/morphology.ts'
import { indexOfLargest } from '../numbers.ts'
import { invert, transformPoint } from '../volume/affine.ts'
import { maskAbove } from '../volume/labels.ts'
import { offsetAt, voxelVolumeMl, withVoxels, type Mask } from '../volume/volume.ts'
import { fillBetweenSlices } from './fill-between.ts'
import type { Operation } from './operation.ts'

export function operate(compute: Compute, mask: Mask, operation: Operation): Mask {
  switch (operation.kind) {
    case 'grow':
      return dilate(compute, mask, operation.distanceMm)
    case 'shrink':
      return erode(compute, mask, operation.distanceMm)
    case 'smooth':
      return compute.scratch(() => maskAbove(smooth(compute, mask, operation.distanceMm), 0.5))
    case 'fill-between':
      return fillBetweenSlices(compute, mask, operation.axis)
    case 'fill-holes':
      return fillHoles(mask)
  }
  // A thin oblique sheet, such as cartilage, holds together only at corners.
  const { ids, sizes } = connectedComponents(mask, true)
  let keep: boolean[]
  if (operation.kind === 'remove-small') keep = sizes.map((size) => size * voxelVolumeMl(mask) >= operation.volumeMl)
  else {
    const chosen =
      'pointLps' in operation
        ? ids[offsetAt(mask, transformPoint(invert(mask.voxelToLps), operation.pointLps)) ?? -1]
        : indexOfLargest(sizes)
    if (!chosen) return mask
    keep = sizes.map((_, id) => (id === chosen) !== (operation.kind === 'remove-island'))
  }
  return withVoxels(
    mask,
    mask.voxels.map((value, offset) => (keep[ids[offset]] ? value : 0)),
  )
}
