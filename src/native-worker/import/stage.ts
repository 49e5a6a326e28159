import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { boundingBox } from '../../core/volume/box.ts'
import { labelVolumes, type LabelInfo, type LabelMap } from '../../core/volume/labels.ts'
import { resampleNearest } from '../../core/volume/resample.ts'
import { gridOf, sameGrid, type Grid } from '../../core/volume/volume.ts'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import { asLabelMap } from '../../formats/read.ts'
import type { FoundScan, Scan } from '../../formats/scan.ts'
import type { Filing } from './describe.ts'
import { defaultWindow, thumbnailOf, type Window } from './thumbnail.ts'

interface Staged {
  id: string
  folder: string
  fingerprint: string
  warnings: string[]
}

export interface StagedSeries extends Staged, Filing {
  modality?: string
  grid: Grid
  gaps: string[]
  orientationUnknown: boolean
  invertedDisplay: boolean
  lossy?: boolean
  defaultWindow: Window
}

export interface StagedMask extends Staged, Pick<LabelInfo, 'labels' | 'side'> {
  name: string
  seriesId: string
  authorship: LabelInfo['origin']
  reviewed: boolean
}

/** Resampling changes a volume a little; beyond this, part of the mask has fallen outside the scan. */
const TOLERATED_LOSS = 0.1

async function newFolder(out: string): Promise<{ id: string; folder: string }> {
  const id = randomUUID()
  await mkdir(join(out, id))
  return { id, folder: join(out, id) }
}

/** Writes the files of a library series into a new folder within `out`. */
export async function stageSeries(
  out: string,
  { dicom, modality }: FoundScan,
  scan: Scan,
  facts: Filing & { fingerprint: string },
): Promise<StagedSeries> {
  const { id, folder } = await newFolder(out)
  const { volume, warnings, gaps = [], orientationUnknown = false, invertedDisplay = false } = scan
  const window = defaultWindow(volume)
  await Promise.all([
    writeNifti(join(folder, 'image.nii'), volume),
    writeFileAtomically(join(folder, 'thumbnail.png'), thumbnailOf(scan, window)),
    dicom && writeFileAtomically(join(folder, 'dicom.json'), JSON.stringify(dicom)),
  ])
  const seen = { warnings, gaps, orientationUnknown, invertedDisplay, lossy: scan.lossy }
  return { ...facts, ...seen, id, folder, modality, grid: gridOf(volume), defaultWindow: window }
}

/** A mask on the grid of its scan, placed by world coordinates. */
export function placeMask(scan: Scan, grid: Grid): { map: LabelMap; warnings: string[] } {
  const own = asLabelMap(scan)
  const map = { ...own, ...resampleNearest(own, grid) }
  if (sameGrid(own, grid)) return { map, warnings: [...scan.warnings] }
  if (!boundingBox(map)) {
    throw new InputError(
      boundingBox(own) ? 'the mask lies outside the scan, going by their headers' : 'the mask is empty',
    )
  }
  const [beforeMl, afterMl] = [own, map].map((one) => labelVolumes(one).reduce((sum, row) => sum + row.volumeMl, 0))
  const warnings = [...scan.warnings, "The mask was on another grid, and was placed by the patient's coordinates."]
  if (afterMl < (1 - TOLERATED_LOSS) * beforeMl) {
    warnings.push(`Only ${afterMl.toFixed(1)} of its ${beforeMl.toFixed(1)} ml lie on the scan's voxels.`)
  }
  return { map, warnings }
}

export async function stageMask(
  out: string,
  map: LabelMap,
  facts: Pick<StagedMask, 'name' | 'seriesId' | 'fingerprint' | 'warnings'>,
): Promise<StagedMask> {
  const { id, folder } = await newFolder(out)
  await writeNifti(join(folder, 'labels.nii.gz'), map)
  const { labels, side, origin, reviewed = false } = map
  return { ...facts, id, folder, labels, side, authorship: origin, reviewed }
}
