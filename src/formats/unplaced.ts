import { canonicalGrid } from '../core/volume/orientation.ts'
import { AXES } from '../core/volume/vector.ts'
import { sameGrid, withVoxels, type Grid, type Volume } from '../core/volume/volume.ts'
import type { Scan } from './scan.ts'

const UNPLACED =
  'The file gives no position, orientation or pixel size: left and right are not known, and lengths are in pixels.'

/** For a file with no geometry at all. As a mask, it can only mean the pixels of a flat image of the same size. */
export function laidOver(volume: Volume, onto?: Grid): Scan {
  const fits = onto?.dimensions[2] === 1 && AXES.every((axis) => onto.dimensions[axis] === volume.dimensions[axis])
  // Another picture, or a MATLAB array with its rows first, already lies in the same place.
  if (!fits || (onto.orientationUnknown && sameGrid(canonicalGrid(onto), volume))) {
    return { volume, warnings: [UNPLACED], orientationUnknown: true }
  }
  const warnings = ['The mask has no geometry of its own, and was laid over the image pixel by pixel.']
  return { volume: withVoxels(onto, volume.voxels), warnings, orientationUnknown: onto.orientationUnknown }
}
