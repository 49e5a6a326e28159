import { crc32 } from 'node:zlib'
import { blame, InputError } from '../../core/errors.ts'
import { maskAbove } from '../../core/volume/labels.ts'
import { gridOf, type Grid, type Mask, type Volume } from '../../core/volume/volume.ts'
import type { Underlay } from '../../formats/belonging.ts'
import { readScan, type LoadedScan, type ScanSource } from '../../formats/read.ts'
import { placeLabels } from '../place-labels.ts'

export interface ChannelSource extends ScanSource {
  /** Such as t1, flair or ct. */
  name?: string
}

/** What every `segment-*` job is given. It writes `labels.nii.gz`, `run.json` and its maps into the folder `out`. */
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

/** A channel named ct is CT, whatever else was said of the scan. */
export function modalityOf(name: string | undefined, ...stated: (string | undefined)[]): string | undefined {
  return name === 'ct' ? 'CT' : stated.find(Boolean)
}

export function checksumOf(content: NodeJS.ArrayBufferView): string {
  return crc32(content).toString(16).padStart(8, '0')
}

export function recordInput(role: string, volume: Volume): InputRecord {
  return { role, ...gridOf(volume), crc32: checksumOf(volume.voxels) }
}

export async function readImage(source: ScanSource, acceptGaps = false): Promise<LoadedScan> {
  const scan = await readScan(source)
  if (scan.gaps?.length && !acceptGaps) {
    throw new InputError(`${source.path}: ${scan.gaps.join(' ')} To segment across the gap, give --accept-gaps.`)
  }
  return scan
}

/** A mask on the image's grid, placed by world coordinates. */
export async function readMask(source: ScanSource, image: Underlay): Promise<{ mask: Mask; warnings: string[] }> {
  const { volume, warnings } = await readScan(source, image)
  const placed = await blame(source.path, () => placeLabels(maskAbove(volume, 0), image.volume))
  if (!placed.map.voxels.includes(1)) throw new InputError(`${source.path}: the mask is empty`)
  return { mask: placed.map, warnings: [...warnings, ...placed.warnings] }
}
