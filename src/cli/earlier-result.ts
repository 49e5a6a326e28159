import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { InputError } from '../core/errors.ts'
import { parseRunJson } from '../formats/run-json.ts'
import type { RunRecord } from '../native-worker/segmentation/result.ts'

export const LABELS_FILE = 'labels.nii.gz'

/** The record that `lamina segment` left in a folder. */
export function runRecordIn(folder: string): RunRecord | undefined {
  const path = join(folder, 'run.json')
  if (!existsSync(path)) return undefined
  try {
    const record = parseRunJson<RunRecord | null>(readFileSync(path, 'utf8'))
    if (record?.formatVersion === 1 && record.laminaVersion) return record
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error
  }
  throw new InputError(`${path}: the record is damaged, or not from this version of Lamina`)
}

/**
 * The files of the result in `folder`, which files of the given `names` are to replace. Any other file is the user's
 * own and is not overwritten even by force: a case folder keeps its manual labels and mask under the same names.
 */
export function filesToReplace(folder: string, names: readonly string[]): string[] {
  const record = runRecordIn(folder)
  const ours = record ? ['run.json', LABELS_FILE, ...record.maps.map(({ name }) => `${basename(name)}.nii.gz`)] : []
  const foreign = names.find((name) => !ours.includes(name) && existsSync(join(folder, name)))
  if (foreign)
    throw new InputError(
      `${join(folder, foreign)}: it is not part of an earlier result; move it, or choose another folder`,
    )
  return ours
}
