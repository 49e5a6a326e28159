import { InputError } from '../errors.ts'
import { fillHoles } from '../filters/components.ts'
import { boundingBox, gridOfBox, type Box } from '../volume/box.ts'
import { canonicalGrid } from '../volume/orientation.ts'
import { resampleNearest } from '../volume/resample.ts'
import { AXES, perAxis } from '../volume/vector.ts'
import { gridOf, voxelCount, withVoxels, type Grid, type Mask, type Volume } from '../volume/volume.ts'

/** The share of an image that must hold the first voxel's value for that to be padding. */
const LEAST_PADDING = 0.02

export const isPlanar = ({ dimensions }: Grid): boolean => dimensions.includes(1)

/**
 * Where lesions are looked for: the mask or, with none, all but the constant padding around a skull-stripped volume or
 * a picture. It is cropped, and turned so that nothing depends on how the file stores a volume's axes.
 */
export function searchRegion(image: Volume, mask?: Mask): Mask {
  const inside = mask ?? unpadded(image)
  const box = boundingBox(inside)
  if (!box) throw new InputError('the image has the same value everywhere')
  const frame = frameOf(image, box)
  if (mask) return resampleNearest(mask, frame)
  // In ultrasound a black cyst or shadow may touch the padding, so there only whole rows and columns are left out.
  if (isPlanar(image)) return withVoxels(frame, new Uint8Array(voxelCount(frame)).fill(1))
  return fillHoles(resampleNearest(inside, frame))
}

function unpadded(image: Volume): Mask {
  const { voxels } = image
  const inside = new Uint8Array(voxels.length)
  const padding = voxels[0]
  let count = 0
  for (let offset = 0; offset < inside.length; offset++) {
    if (voxels[offset] === padding || Number.isNaN(voxels[offset])) count++
    else inside[offset] = 1
  }
  return withVoxels(image, count < LEAST_PADDING * inside.length ? inside.fill(1) : inside)
}

/** A picture keeps its rows, which in ultrasound are depth, and has its single voxel along the last axis. */
function frameOf(image: Grid, box: Box): Grid {
  const cropped = gridOfBox(gridOf(image), box)
  if (!isPlanar(image)) return canonicalGrid(cropped)
  const order = AXES.toSorted((a, b) => Number(image.dimensions[a] === 1) - Number(image.dimensions[b] === 1))
  const [a, b, c] = order.map((axis) => cropped.voxelToLps.axes[axis])
  return {
    dimensions: perAxis((axis) => cropped.dimensions[order[axis]]),
    voxelToLps: { axes: [a, b, c], origin: cropped.voxelToLps.origin },
  }
}
