import { blame, InputError } from '../../core/errors.ts'
import { resampleLinear } from '../../core/volume/resample.ts'
import { sameGrid, withVoxels, type Grid, type Volume } from '../../core/volume/volume.ts'
import { checkBelongs } from '../../formats/belonging.ts'
import type { LoadedScan } from '../../formats/read.ts'
import { readImage, type ChannelSource } from './inputs.ts'

export interface StatedChannel extends ChannelSource {
  /** What the library knows of it, and its NIfTI file cannot say. */
  modality?: string
}

export interface Channel extends LoadedScan {
  /** The name that the user gave it, such as t1 or flair. */
  role?: string
}

/** Reads images of one patient onto the grid of the first. A voxel that a channel does not cover is NaN in it. */
export async function readChannels(
  sources: readonly StatedChannel[],
  acceptGaps = false,
): Promise<{ channels: Channel[]; warnings: string[] }> {
  const scans = await Promise.all(sources.map((source) => readImage(source, acceptGaps)))
  const warnings = scans.flatMap((scan) => scan.warnings)
  for (const [index, scan] of scans.entries())
    warnings.push(...(await blame(sources[index].path, () => checkBelongs(scan, scans[0]))))
  const channels = scans.map((scan, index): Channel => {
    const { name: role, path, modality = scan.modality } = sources[index]
    const grid: Grid = scans[0].volume
    if (sameGrid(scan.volume, grid)) return { ...scan, role, modality, volume: withVoxels(grid, scan.volume.voxels) }
    warnings.push(`Channel ${role ?? index + 1} is on another grid, and was placed by the patient's coordinates.`)
    return { ...scan, role, modality, volume: placeOn(grid, scan.volume, path) }
  })
  return { channels, warnings }
}

function placeOn(grid: Grid, volume: Volume, path: string): Volume {
  const placed = resampleLinear(volume, grid, NaN)
  if (placed.voxels.some(Number.isFinite)) return placed
  throw new InputError(`${path}: the channel lies outside the image, going by the positions in their headers`)
}
