import type { Compute } from '../../compute/compute.ts'
import { signedDistanceMm } from '../../filters/distance.ts'
import { smooth } from '../../filters/gaussian.ts'
import { shortenDistances } from '../../kernels/arrays.wasm.ts'
import { transformPoint } from '../../volume/affine.ts'
import { growBox } from '../../volume/box.ts'
import type { LabelVoxels } from '../../volume/labels.ts'
import { canonicalGrid } from '../../volume/orientation.ts'
import { maskInBox, labelRegions } from '../../volume/regions.ts'
import { regrid, resampleNearest } from '../../volume/resample.ts'
import { perAxis, scale, type Vec3 } from '../../volume/vector.ts'
import { spacingMm, type Mask, type Volume } from '../../volume/volume.ts'
import { BONES } from '../anatomy.ts'

const SPACING_MM = 1.1
const MARGIN_MM = 20
const DEEPEST_MM = 99

/** Per bone of a label map, the distance to its boundary in mm, negative inside. Absent for a bone that it lacks. */
export type BoneDistances = (Volume<Float32Array> | undefined)[]

/** They are in the memory of `compute`. */
export function boneDistances(compute: Compute, labels: Volume<LabelVoxels>): BoneDistances {
  const upright = canonicalGrid(labels)
  const spacing = spacingMm(upright)
  // Whole and odd multiples of the spacing keep the coarse voxels' centres on fine ones.
  const wanted = perAxis(
    (axis) => spacing[axis] * (2 * Math.max(0, Math.round((SPACING_MM / spacing[axis] - 1) / 2)) + 1),
  )
  const coarse = compute.shareVolume(resampleNearest(labels, regrid(upright, wanted)))
  const regions = labelRegions(coarse)
  return BONES.map(({ label }) => {
    const region = regions.get(label)
    return region && toBoundaryMm(compute, maskInBox(coarse, [label], growBox(region, coarse, MARGIN_MM)))
  })
}

/** Copies them into the memory of `compute` once, instead of at every step of a fit. */
export function shareDistances(compute: Compute, distances: BoneDistances): BoneDistances {
  return distances.map((field) => field && compute.shareVolume(field))
}

/** The boundary lies half a voxel short of the nearest centre beyond it. */
function toBoundaryMm(compute: Compute, mask: Mask): Volume<Float32Array> {
  const distances = signedDistanceMm(compute, mask, DEEPEST_MM)
  const { voxels } = distances
  compute.overArray(shortenDistances, voxels.length, { values: voxels, mm: Math.min(...spacingMm(mask)) / 2 })
  return smooth(compute, distances, 0.7, voxels)
}

/** The centroid of the 30 mm of a bone that lie furthest down (`towards` -1) or up (1), and their width. */
export function jointEnd(distances: Volume<Float32Array>, towards: number): { centre: Vec3; widthMm: number } {
  const { dimensions, voxels, voxelToLps } = distances
  const [nx, ny, nz] = dimensions
  const [dx, , dz] = spacingMm(distances)
  const sum: [number, number, number] = [0, 0, 0]
  let [count, slices, left, right] = [0, 0, nx, 0]
  for (let k = towards > 0 ? nz - 1 : 0; k >= 0 && k < nz && slices * dz < 30; k -= towards) {
    for (let j = 0; j < ny; j++) {
      for (let i = 0; i < nx; i++) {
        if (voxels[i + nx * (j + ny * k)] > 0) continue
        sum[0] += i
        sum[1] += j
        sum[2] += k
        count++
        left = Math.min(left, i)
        right = Math.max(right, i)
      }
    }
    if (count > 0) slices++
  }
  return { centre: transformPoint(voxelToLps, scale(sum, 1 / count)), widthMm: (right - left + 1) * dx }
}
