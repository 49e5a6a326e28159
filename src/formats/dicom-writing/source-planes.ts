import { invert, transformPoint } from '../../core/volume/affine.ts'
import type { Grid } from '../../core/volume/volume.ts'
import type { DicomHeaders, DicomImageReference } from '../scan.ts'

/** An image of the source series, placed in the volume that was read from it. */
export interface SourcePlane {
  image: DicomImageReference
  /** Its position along the third axis: not a whole number where uneven slices were resampled. */
  k: number
  /** Whether it lies in a slice of the volume. */
  inSlice: boolean
  /** Whether its pixels are that slice's voxels, which they are not after a tilt was corrected. */
  samePixels: boolean
}

const TOLERANCE_VOXELS = 0.05

/** Whether some images lie between the volume's slices. */
export function wasResampled(planes: Map<number, SourcePlane[]>): boolean {
  return planes.values().some((near) => near.some(({ inSlice }) => !inSlice))
}

/** The images by their nearest slice. They are matched by position: the order of files means nothing. */
export function sourcePlanes(grid: Grid, { images }: DicomHeaders): Map<number, SourcePlane[]> {
  const lpsToVoxel = invert(grid.voxelToLps)
  const planes = images.map((image) => {
    const [i, j, k] = transformPoint(lpsToVoxel, image.positionLps)
    const inSlice = Math.abs(k - Math.round(k)) < TOLERANCE_VOXELS
    return { image, k, inSlice, samePixels: inSlice && Math.hypot(i, j) < TOLERANCE_VOXELS }
  })
  return Map.groupBy(planes, ({ k }) => Math.round(k))
}
