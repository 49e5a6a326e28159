// A segmentation's voxels are its label file with the saved edits laid over it in order. An edit sets voxels to
// absolute values, so laying it over a file that already contains it, as after a crash, changes nothing.
import { readdir, readFile, rm } from 'node:fs/promises'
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

/** Triples of a first voxel's offset, a number of voxels, and the label to give them. */
export type Runs = Uint32Array

export function parseRuns(bytes: ArrayBuffer, grid: Grid): Runs {
  if (bytes.byteLength % 12 !== 0) throw new InputError('The edit is incomplete.')
  const runs = new Uint32Array(bytes)
  const count = voxelCount(grid)
  for (let at = 0; at < runs.length; at += 3) {
    if (runs[at] + runs[at + 1] > count || runs[at + 2] > 65535) throw new InputError('The edit does not fit the scan.')
  }
  return runs
}

export async function editFiles(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((name) => /^edit-\d+\.gz$/.test(name)).sort()
}

export async function writeEdit(folder: string, revision: number, runs: Runs): Promise<void> {
  const name = `edit-${String(revision).padStart(10, '0')}.gz`
  await writeFileAtomically(join(folder, name), await promisify(gzip)(runs, { level: 1 }))
  await syncFolder(folder)
}

export async function readEdited(folder: string): Promise<Volume<LabelVoxels>> {
  const { volume } = await readScan({ path: join(folder, LABELS_FILE) })
  let voxels = volume.voxels as LabelVoxels
  for (const name of await editFiles(folder)) {
    const runs = new Uint32Array(new Uint8Array(await promisify(gunzip)(await readFile(join(folder, name)))).buffer)
    for (let at = 0; at < runs.length; at += 3) {
      if (runs[at + 2] > 255 && voxels instanceof Uint8Array) voxels = new Uint16Array(voxels)
      voxels.fill(runs[at + 2], runs[at], runs[at] + runs[at + 1])
    }
  }
  return withVoxels(volume, voxels)
}

/** Writes the edits into the label file. They are removed oldest first, so that those left are always the latest. */
export async function foldEdits(folder: string): Promise<void> {
  await writeNifti(join(folder, LABELS_FILE), await readEdited(folder))
  await syncFolder(folder)
  for (const name of await editFiles(folder)) await rm(join(folder, name))
}
