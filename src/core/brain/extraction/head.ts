import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import { fillHoles, largestComponent } from '../../filters/components.ts'
import { distanceMm } from '../../filters/distance.ts'
import { dilate, erode } from '../../filters/morphology.ts'
import { reindex } from '../../filters/reindex.ts'
import { resize } from '../../filters/resize.ts'
import { clip } from '../../kernels/arrays.wasm.ts'
import { transformPoint } from '../../volume/affine.ts'
import { boundingBox } from '../../volume/box.ts'
import { maskAbove } from '../../volume/labels.ts'
import { canonicalGrid } from '../../volume/orientation.ts'
import { quantile, sortedSample } from '../../volume/statistics.ts'
import { add, scale, type Vec3 } from '../../volume/vector.ts'
import { indexOfOffset, spacingMm, withVoxels, type Mask, type Volume } from '../../volume/volume.ts'
import { BOX_REACH, coarsen } from '../surface.ts'

/** A head on a coarse grid in canonical order. */
export interface Head {
  /** Air is 0. */
  image: Volume<Float32Array>
  mask: Mask
  /** The distance to the skin, the primary structure. Where the scan cuts through the head there is no skin. */
  depthMm: Float32Array
  /** A point in the middle of the cerebrum. */
  centreLps: Vec3
  /** The longest side of the box around it. */
  lengthMm: number
}

const STEP_MM = 1.5
/** Of the range of intensities. */
const SKIN_THRESHOLD = 0.12
/** Closes the ears and nostrils, and gaps in a dark scalp. */
const CLOSING_MM = 6
/** The part of the head, from the crown down, whose centre lies in the cerebrum. */
const CRANIUM_HEIGHT_MM = 110

export const NO_BRAIN = 'no brain was found: the scan does not seem to show a head'

export function findHead(compute: Compute, scan: Volume): Head {
  const sorted = sortedSample(scan.voxels)
  const [air, bright] = [quantile(sorted, 0.02), quantile(sorted, 0.995)]
  if (sorted.length === 0) throw new InputError('the image holds no numbers (all are NaN or infinite)')
  if (!(bright > air)) throw new InputError('the image has the same value nearly everywhere')
  const coarse = compute.scratch(() => {
    const voxels = compute.copy(Float32Array, scan.voxels)
    compute.overArray(clip, voxels.length, { values: voxels, low: air, high: bright })
    const resized = resize(compute, withVoxels(scan, voxels), coarsen(scan, STEP_MM), BOX_REACH)
    const { voxels: turned, ...grid } = reindex(compute, resized, canonicalGrid(resized))
    return withVoxels(grid, turned.slice())
  })
  const solid = fillInSlices(
    erode(compute, dilate(compute, maskAbove(coarse, SKIN_THRESHOLD * (bright - air)), CLOSING_MM), CLOSING_MM),
  )
  const mask = largestComponent(solid)
  const box = boundingBox(mask)
  if (!box) throw new InputError(NO_BRAIN)
  const depthMm = distanceMm(compute, mask, { to: 'outside' })
  const lengthMm = Math.max(...spacingMm(mask).map((mm, axis) => mm * (box.end[axis] - box.start[axis])))
  return {
    image: coarse,
    mask,
    depthMm: depthMm.voxels,
    centreLps: craniumCentre(mask, scan.orientationUnknown),
    lengthMm,
  }
}

/** A head is open at the neck, and wherever else the scan ends, so holes are filled in axial slices. */
function fillInSlices(mask: Mask): Mask {
  const [nx, ny, nz] = mask.dimensions
  if (nx === 1 || ny === 1) return fillHoles(mask)
  for (let k = 0; k < nz; k++) {
    const slice = mask.voxels.subarray(k * nx * ny, (k + 1) * nx * ny)
    slice.set(fillHoles({ ...mask, dimensions: [nx, ny, 1], voxels: slice }).voxels)
  }
  return mask
}

function craniumCentre(mask: Mask, orientationUnknown = false): Vec3 {
  const crown = indexOfOffset(mask, mask.voxels.lastIndexOf(1))[2]
  const lowest = orientationUnknown ? 0 : Math.max(0, Math.ceil(crown - CRANIUM_HEIGHT_MM / spacingMm(mask)[2]))
  let [sum, count]: [Vec3, number] = [[0, 0, 0], 0]
  for (let at = lowest * mask.dimensions[0] * mask.dimensions[1]; at < mask.voxels.length; at += 7) {
    if (!mask.voxels[at]) continue
    sum = add(sum, indexOfOffset(mask, at))
    count++
  }
  return transformPoint(mask.voxelToLps, scale(sum, 1 / count))
}
