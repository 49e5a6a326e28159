import type { Compute } from '../../compute/compute.ts'
import { largestComponent } from '../../filters/components.ts'
import { dilate, erode } from '../../filters/morphology.ts'
import { fillSurfaces } from '../../shape/rasterise.ts'
import type { Surface } from '../../shape/surface.ts'
import { transformPoint } from '../../volume/affine.ts'
import { distance, type Axis } from '../../volume/vector.ts'
import { indexOfOffset, spacingMm, withVoxels, type Grid, type Mask } from '../../volume/volume.ts'
import { sampleOffsets } from '../samples.ts'
import type { Head } from './head.ts'
import { findOutline } from './outline.ts'
import { unshade, withLevels, type Unshaded } from './unshade.ts'

/** Where the brain surely is, where it probably is, and where it may be. Each holds the one before. */
export interface Bounds extends Unshaded {
  sure: Mask
  likely: Mask
  possible: Mask
}

/** How far the brain's surface may lie from its outline. */
const [INWARDS_MM, OUTWARDS_MM] = [6, 8]
/** A thinner scan shows too little of the brain to place a shape on. */
const LEAST_EXTENT_MM = 30
/** Around the head's centre: the tissue within the first is brain, and none beyond the second. */
const [CORE_MM, FURTHEST_MM] = [42, 115]

export function isThin(grid: Grid, axis: Axis): boolean {
  return grid.dimensions[axis] === 1 || spacingMm(grid)[axis] * grid.dimensions[axis] < LEAST_EXTENT_MM
}

export function boundByOutline(compute: Compute, head: Head, upright: boolean): Bounds {
  const image = compute.shareVolume(head.image)
  const { placed, bent } = compute.scratch(() => findOutline(compute, { ...head, image }, upright))
  const within = (surfaces: Surface[]): Mask => {
    const mask = withVoxels(image, compute.allocate(Uint8Array, image.voxels.length))
    fillSurfaces(
      compute,
      surfaces.map((surface) => ({ surface, value: 1 })),
      mask,
    )
    return mask
  }
  const likely = within([bent])
  return {
    ...unshade(compute, image, bent.points),
    sure: erode(compute, likely, INWARDS_MM),
    likely,
    // Wide sulci can bend the outline in, and leave the gyri between them outside.
    possible: dilate(compute, within([bent, placed]), OUTWARDS_MM),
  }
}

export function boundByRadius({ image, centreLps }: Head): Bounds {
  const radiiMm = image.voxels.map((_, at) =>
    distance(transformPoint(image.voxelToLps, indexOfOffset(image, at)), centreLps),
  )
  const [core, possible] = [CORE_MM, FURTHEST_MM].map((mostMm) =>
    withVoxels(
      image,
      Uint8Array.from(radiiMm, (radiusMm) => Number(radiusMm < mostMm)),
    ),
  )
  const levels = withLevels(image, sampleOffsets(core, []))
  const tissue = core.voxels.map((inside, at) => inside & Number(image.voxels[at] >= levels.tissueLevel))
  const sure = largestComponent(withVoxels(image, tissue))
  return { ...levels, sure, likely: sure, possible }
}
