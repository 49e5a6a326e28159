import { crop, type Box } from './box.ts'
import { maskOfLabels, type LabelVoxels } from './labels.ts'
import type { Mask, Volume } from './volume.ts'

/** Where a label lies, and how many voxels it has. */
export interface Region extends Box {
  readonly voxels: number
}

/** The regions of all labels that are present, from one pass over the map. */
export function labelRegions({ dimensions: [nx, ny, nz], voxels }: Volume<LabelVoxels>): Map<number, Region> {
  const bytes = new DataView(voxels.buffer, voxels.byteOffset, voxels.byteLength)
  const size = voxels.BYTES_PER_ELEMENT
  const perWord = 4 / size
  const found: { start: [number, number, number]; end: [number, number, number]; voxels: number }[] = []
  for (let k = 0, row = 0; k < nz; k++) {
    for (let j = 0; j < ny; j++, row += nx) {
      for (let i = 0; i < nx;) {
        const first = i
        const value = voxels[row + i++]
        const word = Math.imul(value, size === 1 ? 0x01010101 : 0x00010001)
        while (i + perWord <= nx && bytes.getInt32(size * (row + i), true) === word) i += perWord
        while (i < nx && voxels[row + i] === value) i++
        if (value === 0) continue
        const region = (found[value] ??= { start: [first, j, k], end: [0, 0, 0], voxels: 0 })
        region.start[0] = Math.min(region.start[0], first)
        region.start[1] = Math.min(region.start[1], j)
        region.end[0] = Math.max(region.end[0], i)
        region.end[1] = Math.max(region.end[1], j + 1)
        region.end[2] = k + 1
        region.voxels += i - first
      }
    }
  }
  return new Map(found.flatMap((region, value) => [[value, region] as const]))
}

/** 1 where the part of the map in `box` holds one of `values`. */
export function maskInBox(map: Volume<LabelVoxels>, values: readonly number[], box: Box): Mask {
  return maskOfLabels(crop(map, box), values)
}
