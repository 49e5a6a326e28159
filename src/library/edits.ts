// A segmentation's voxels are its label file with its numbered edits laid over it in order. An edit sets voxels to
// absolute values, so laying it over a file that already contains it, as after a crash, changes nothing.
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { InputError } from '../core/errors.ts'
import type { LabelVoxels } from '../core/volume/labels.ts'
import { voxelCount, withVoxels, type Grid, type Volume } from '../core/volume/volume.ts'
import { writeFileAtomically } from '../formats/atomic-file.ts'
import { writeNifti } from '../formats/nifti/write.ts'
import { readScan } from '../formats/read.ts'
import { LABELS_FILE, syncFolder } from './item-folder.ts'
import type { Library } from './library.ts'
import type { Segmentation } from './records.ts'

/** Triples of a first voxel's offset, a number of voxels, and the label to give them. */
type Runs = Uint32Array

/** Few enough to read in a moment, and enough that a stroke rarely waits for the whole file to be written. */
const MOST_UNFOLDED_EDITS = 100

const editPath = (folder: string, number: number): string => join(folder, `edit-${number}.gz`)

function unfoldedPaths(folder: string, { edits: { folded, saved } }: Segmentation): string[] {
  return Array.from({ length: saved - folded }, (_, index) => editPath(folder, folded + index + 1))
}

export function parseRuns(bytes: ArrayBuffer, grid: Grid): Runs {
  if (bytes.byteLength % 12 !== 0) throw new InputError('The edit is incomplete.')
  const runs = new Uint32Array(bytes)
  const count = voxelCount(grid)
  for (let at = 0; at < runs.length; at += 3) {
    if (runs[at] + runs[at + 1] > count || runs[at + 2] > 65535) throw new InputError('The edit does not fit the scan.')
  }
  return runs
}

export async function readEdited(folder: string, segmentation: Segmentation): Promise<Volume<LabelVoxels>> {
  const { volume } = await readScan({ path: join(folder, LABELS_FILE) })
  let voxels = volume.voxels as LabelVoxels
  for (const path of unfoldedPaths(folder, segmentation)) {
    const runs = new Uint32Array(new Uint8Array(await promisify(gunzip)(await readFile(path))).buffer)
    for (let at = 0; at < runs.length; at += 3) {
      if (runs[at + 2] > 255 && voxels instanceof Uint8Array) voxels = new Uint16Array(voxels)
      voxels.fill(runs[at + 2], runs[at], runs[at] + runs[at + 1])
    }
  }
  return withVoxels(volume, voxels)
}

/** The edit counts from the moment that the record does. A review holds for the voxels reviewed, so an edit ends it. */
export async function appendEdit(library: Library, segmentation: Segmentation, runs: Runs): Promise<Segmentation> {
  const { folded, saved } = segmentation.edits
  const before = saved - folded < MOST_UNFOLDED_EDITS ? segmentation : await foldEdits(library, segmentation)
  const folder = library.pathOf(before.id)
  await writeFileAtomically(editPath(folder, saved + 1), await promisify(gzip)(runs, { level: 1 }))
  await syncFolder(folder)
  const edits = { ...before.edits, saved: saved + 1 }
  return library.save({ ...before, edits, revision: before.revision + 1, reviewed: false })
}

/** Writes the edits into the label file. */
async function foldEdits(library: Library, before: Segmentation): Promise<Segmentation> {
  const folder = library.pathOf(before.id)
  await writeNifti(join(folder, LABELS_FILE), await readEdited(folder, before))
  await syncFolder(folder)
  const after = await library.save({ ...before, edits: { ...before.edits, folded: before.edits.saved } })
  await syncFolder(folder)
  for (const path of unfoldedPaths(folder, before)) await rm(path)
  return after
}
