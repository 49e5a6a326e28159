import { bytesOf, type Compute } from '../compute/compute.ts'
import { reindex } from '../filters/reindex.ts'
import { markLabel } from '../kernels/label-maps.wasm.ts'
import { gridOfBox, type Box } from '../volume/box.ts'
import type { LabelVoxels } from '../volume/labels.ts'
import { voxelCount, withVoxels, type Mask, type Volume, type Voxels } from '../volume/volume.ts'

/** The volume in the memory of `compute`, so that each step that reads it need not copy it there. */
export function shareVolume<Whole extends Volume<Voxels>>(compute: Compute, volume: Whole): Whole {
  return { ...volume, voxels: compute.shared(volume.voxels) }
}

/** 1 where the part of the map in `box` has `value`, in the memory of `compute`. */
export function labelInBox(compute: Compute, labels: Volume<LabelVoxels>, value: number, box: Box): Mask {
  const grid = gridOfBox(labels, box)
  const mask = compute.reserve(Uint8Array, voxelCount(grid))
  compute.scratch(() => {
    const part = reindex(compute, labels, grid).voxels
    compute.overArray(markLabel, mask.length, { labels: bytesOf(part), width: part.BYTES_PER_ELEMENT, value, mask })
  })
  return withVoxels(grid, mask)
}
