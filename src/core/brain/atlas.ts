import type { Compute } from '../compute/compute.ts'
import { smooth } from '../filters/gaussian.ts'
import { interpolate } from '../filters/interpolate.ts'
import { align, type Alignment } from '../registration/align.ts'
import { pickLandmarks } from '../registration/landmarks.ts'
import { compose, scaling, transformPoint, type Affine } from '../volume/affine.ts'
import type { Axis, Vec3 } from '../volume/vector.ts'
import { spacingMm, withVoxels, type Grid, type Volume } from '../volume/volume.ts'

/** The cerebrum, with the centre of its white matter at the origin. It is symmetric about x = 0. */
export const ATLAS_GRID: Grid = { dimensions: [49, 61, 41], voxelToLps: scaling([3, 3, 3], [-72, -90, -60]) }

/** Coarse to fine: the blur, and the half-axes of the region that is matched, which closes in on the deep grey matter. */
const LEVELS: { blurMm: number; radiiMm: Vec3 }[] = [
  { blurMm: 5, radiiMm: [60, 70, 35] },
  { blurMm: 2, radiiMm: [42, 45, 28] },
]
const REGION_CENTRE: Vec3 = [0, 0, -8]
const LANDMARK_COUNT = 1500
const LEAST_EXTENT_MM = 50

/** The correlation ratio with the atlas below which a scan is not like a brain. */
export const LEAST_LIKENESS = 0.4

/** Whether there is enough of a scan, and enough known of it, to place the atlas. */
export function suitsAtlas(grid: Grid): boolean {
  return (
    !grid.orientationUnknown &&
    spacingMm(grid).every((stepMm, axis) => stepMm * grid.dimensions[axis] >= LEAST_EXTENT_MM)
  )
}

/** `tissue` is 0 for CSF and outside, 1 for grey and 2 for white matter, so that the scan's contrast does not matter. */
export function alignAtlas(compute: Compute, atlasTissue: Float32Array, tissue: Volume<Float32Array>): Alignment {
  let alignment: Alignment = { transform: centredOnWhiteMatter(tissue), correlationRatio: 0, overlap: 0, rising: false }
  for (const { blurMm, radiiMm } of LEVELS) {
    compute.scratch(() => {
      const { axes, origin } = ATLAS_GRID.voxelToLps
      const part = (index: Vec3, axis: Axis): number =>
        ((origin[axis] + axes[axis][axis] * index[axis] - REGION_CENTRE[axis]) / radiiMm[axis]) ** 2
      const inRegion = (index: Vec3): boolean => part(index, 0) + part(index, 1) + part(index, 2) < 1
      const landmarks = pickLandmarks(
        smooth(compute, withVoxels(ATLAS_GRID, atlasTissue), blurMm),
        LANDMARK_COUNT,
        inRegion,
      )
      alignment = align(landmarks, smooth(compute, tissue, blurMm), alignment.transform, 'affine')
    })
  }
  // Ventricles taken for white matter would explain the atlas just as well.
  return alignment.rising ? alignment : { ...alignment, correlationRatio: 0 }
}

export function centredOnWhiteMatter({ voxels, dimensions: [nx, ny, nz], voxelToLps }: Volume<Float32Array>): Affine {
  let [x, y, z, count] = [0, 0, 0, 0]
  for (let k = 0; k < nz; k += 2) {
    for (let j = 0; j < ny; j += 2) {
      for (let i = 0; i < nx; i += 2) {
        if (voxels[i + nx * (j + ny * k)] < 1.5) continue
        x += i
        y += j
        z += k
        count++
      }
    }
  }
  return scaling([1, 1, 1], transformPoint(voxelToLps, [x / count, y / count, z / count]))
}

/** The atlas's grid where it lies in the patient. */
export function placedAtlas(atlasToPatient: Affine): Grid {
  return { ...ATLAS_GRID, voxelToLps: compose(atlasToPatient, ATLAS_GRID.voxelToLps) }
}

/** A map of the atlas on a patient's grid; 0 where the atlas does not reach. */
export function fromAtlas(compute: Compute, map: Float32Array, atlasToPatient: Affine, grid: Grid): Float32Array {
  return interpolate(compute, withVoxels(placedAtlas(atlasToPatient), map), grid).voxels
}
