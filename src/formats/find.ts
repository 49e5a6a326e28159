import { blame } from '../core/errors.ts'
import { findNifti } from './nifti/read.ts'
import type { Findings } from './scan.ts'

/** Every volume in a file or folder, and the files that were left out. Throws if there is no volume. */
export async function findScans(path: string): Promise<Findings> {
  return { scans: await blame(path, () => findNifti(path)), skipped: [] }
}
