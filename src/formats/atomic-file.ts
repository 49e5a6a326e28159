import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { InputError } from '../core/errors.ts'

/** Writes under a temporary name, syncs and renames, so that the file is complete or absent. */
export async function writeFileAtomically(path: string, content: string | Uint8Array | Uint8Array[]): Promise<void> {
  const temporary = join(dirname(path), `.${randomUUID()}.partial`)
  try {
    await writeFile(temporary, content, { flush: true })
    await rename(temporary, path)
  } finally {
    await rm(temporary, { force: true })
  }
}

export function refuseExisting(path: string): void {
  if (existsSync(path)) throw new InputError(`${path}: the file exists; give --force to overwrite it`)
}
