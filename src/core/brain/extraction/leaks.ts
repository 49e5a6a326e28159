import type { Compute } from '../../compute/compute.ts'
import { largeComponents } from '../../filters/components.ts'
import { dilate, erode } from '../../filters/morphology.ts'
import { AXES } from '../../volume/vector.ts'
import { spacingMm, strides, withVoxels, type Grid, type Mask } from '../../volume/volume.ts'

/** A whole brain meets the edge of the scan with no more than its stem. */
const CORD_AREA_MM2 = 600
/** Solid brain is what an erosion by the first leaves in large pieces, and all the rest of it lies within the second. */
const [BRIDGE_MM, CORTEX_REACH_MM] = [5, 30]
/** Relative to the largest piece: the erosion may part the hemispheres, or the cerebellum from them. */
const LEAST_PART = 0.05
/** In voxels: past the head's empty border, and the layers that blurring with it has dimmed. */
const FACE_DEPTH = 3

/**
 * A scan that is cut close to the brain shows muscle with no skin over it, which the flood from inside may take. These are
 * the voxels where the `cranium` meets the edge of the scan far from `solid` brain, if there are many.
 */
export function findLeaks(
  compute: Compute,
  cranium: Mask,
  isTissue: (offset: number) => boolean,
): { leaks: number[]; solid: Mask } | undefined {
  const isSmall = (offsets: number[]): boolean => offsets.length * Math.min(...spacingMm(cranium)) ** 2 < CORD_AREA_MM2
  const reached = faceOffsets(cranium).filter((at) => cranium.voxels[at])
  if (isSmall(reached)) return undefined
  const tissue = new Uint8Array(cranium.voxels.length)
  for (let at = 0; at < tissue.length; at++) if (cranium.voxels[at] && isTissue(at)) tissue[at] = 1
  const solid = largeComponents(erode(compute, withVoxels(cranium, tissue), BRIDGE_MM), LEAST_PART)
  const near = dilate(compute, solid, CORTEX_REACH_MM).voxels
  const leaks = reached.filter((at) => !near[at])
  return isSmall(leaks) || !solid.voxels.includes(1) ? undefined : { leaks, solid }
}

/** The voxels just under each face of the scan. */
function faceOffsets(grid: Grid): number[] {
  const steps = strides(grid)
  const offsets: number[] = []
  for (const axis of AXES.filter((axis) => grid.dimensions[axis] > 2 * FACE_DEPTH)) {
    const [u, v] = AXES.filter((other) => other !== axis)
    for (const layer of [FACE_DEPTH, grid.dimensions[axis] - 1 - FACE_DEPTH]) {
      for (let b = 0; b < grid.dimensions[v]; b++)
        for (let a = 0; a < grid.dimensions[u]; a++) offsets.push(layer * steps[axis] + a * steps[u] + b * steps[v])
    }
  }
  return offsets
}
