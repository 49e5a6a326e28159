import { randomUUID } from 'node:crypto'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { LabelInfo, LabelMap } from '../../core/volume/labels.ts'
import { gridOf, type Grid } from '../../core/volume/volume.ts'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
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
  sharedId: string
  authorship: LabelInfo['origin']
  reviewed: boolean
}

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

export async function stageMask(
  out: string,
  map: LabelMap,
  facts: Pick<StagedMask, 'name' | 'seriesId' | 'sharedId' | 'fingerprint' | 'warnings'>,
): Promise<StagedMask> {
  const { id, folder } = await newFolder(out)
  await writeNifti(join(folder, 'labels.nii.gz'), map)
  const { labels, side, origin, reviewed = false } = map
  return { ...facts, id, folder, labels, side, authorship: origin, reviewed }
}
