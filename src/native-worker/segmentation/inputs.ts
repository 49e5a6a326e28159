import { crc32 } from 'node:zlib'
import { InputError } from '../../core/errors.ts'
import { maskAbove } from '../../core/volume/labels.ts'
import { resampleNearest } from '../../core/volume/resample.ts'
import { gridOf, sameGrid, type Grid, type Mask, type Volume } from '../../core/volume/volume.ts'
import { readScan, type LoadedScan, type ScanSource } from '../../formats/read.ts'

export interface ChannelSource extends ScanSource {
  /** Such as t1, flair or ct. */
  name?: string
}

/** What every `segment-*` job is given. It writes `labels.nii.gz`, `run.json` and its maps into `out`, which exists. */
export interface SegmentRequest<Parameters> {
  image: ChannelSource
  /** What a NIfTI file cannot say: MR, CT or US. */
  modality?: string
  /** The user's consent to segment across missing slices. */
  acceptGaps?: boolean
  parameters: Partial<Parameters>
  /** The kinds of extra map to write. */
  save?: string[]
  out: string
}

/** An input as a result records it: by content, since a path may hold the patient's name. */
export interface InputRecord extends Grid {
  role: string
  crc32: string
}

export function recordInput(role: string, volume: Volume): InputRecord {
  return { role, ...gridOf(volume), crc32: crc32(volume.voxels).toString(16).padStart(8, '0') }
}

export async function readImage(source: ScanSource, acceptGaps = false): Promise<LoadedScan> {
  const scan = await readScan(source)
  if (scan.gaps?.length && !acceptGaps) {
    throw new InputError(`${source.path}: ${scan.gaps.join(' ')} To segment across the gap, give --accept-gaps.`)
  }
  return scan
}

/** A mask on the image's grid, placed by world coordinates. */
export async function readMask(source: ScanSource, image: Grid): Promise<{ mask: Mask; warnings: string[] }> {
  const { volume, warnings } = await readScan(source, image)
  const own = maskAbove(volume, 0)
  const mask = resampleNearest(own, image)
  if (!mask.voxels.includes(1)) {
    const cause = own.voxels.includes(1)
      ? 'lies outside the image, going by the positions in their headers'
      : 'is empty'
    throw new InputError(`${source.path}: the mask ${cause}`)
  }
  const resampled = sameGrid(own, image)
    ? []
    : ["The mask is on another grid, and was placed by the patient's coordinates."]
  return { mask, warnings: [...warnings, ...resampled] }
}
