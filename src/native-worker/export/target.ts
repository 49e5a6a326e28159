import { existsSync, realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { EXPORT_FORMATS, type ExportFormat } from '../../core/export-options.ts'
import { refuseExisting } from '../../formats/atomic-file.ts'
import { refuseOccupied } from '../../formats/atomic-folder.ts'
import type { ExportRequest } from './request.ts'

/** Other programs know these formats by the ending alone. */
const REQUIRED_ENDINGS: Partial<Record<ExportFormat, RegExp>> = { nifti: /\.nii(\.gz)?$/, nrrd: /\.nrrd$/ }

/** The path to write, checked before any work is done. Given a folder, a format of one file gets a name in it. */
export function checkedTarget({ out, format, overwrite, labels, source, reference }: ExportRequest): string {
  const { extension } = EXPORT_FORMATS[format]
  const isFolder = statSync(out, { throwIfNoEntry: false })?.isDirectory() ?? /[\\/]$/.test(out)
  const path = isFolder && extension ? join(out, `${format}${extension}`) : out
  const refuse = (cause: string): InputError => new InputError(`${path}: ${cause}`)
  if (REQUIRED_ENDINGS[format]?.test(path) === false) throw refuse(`the name must end in ${extension}`)
  if (!existsSync(path)) return path
  if (!extension) {
    if (!isFolder) throw refuse('surfaces go into a folder, and this is a file')
    if (!overwrite) refuseOccupied(path)
    return path
  }
  if (
    [labels, source, reference].some(
      (input) => input && existsSync(input.path) && realpathSync(input.path) === realpathSync(path),
    )
  ) {
    throw refuse('it is an input of this export; choose another name')
  }
  if (!overwrite) refuseExisting(path)
  return path
}
