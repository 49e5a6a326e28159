import { randomUUID } from 'node:crypto'
import { createReadStream, createWriteStream, existsSync } from 'node:fs'
import { mkdir, readdir, realpath, rename, rm, stat } from 'node:fs/promises'
import { isAbsolute, join, relative } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { InputError, quoted } from '../core/errors.ts'
import { safeFileName } from '../formats/file-name.ts'
import { syncFolder } from '../library/item-folder.ts'
import type { Library } from '../library/library.ts'

export interface Destination {
  folder: string
  /** The user's text. */
  name: string
  /** With its dot; empty for a folder. */
  extension: string
}

const fileStem = (name: string): string => safeFileName(name) || 'export'

/** Files put there would be taken for the library's, or cleared away. */
export async function refuseLibraryFolder(library: Library, folder: string): Promise<void> {
  const fromLibrary = relative(await realpath(library.folder), await realpath(folder).catch(() => folder))
  if (!/^\.\.($|[\\/])/.test(fromLibrary) && !isAbsolute(fromLibrary)) {
    throw new InputError(`${folder}: this is the library's own folder; choose another`)
  }
}

export async function destinationPath(library: Library, { folder, name, extension }: Destination): Promise<string> {
  if (!isAbsolute(folder) || !existsSync(folder))
    throw new InputError(`${quoted(folder)}: no such folder; give its whole path`)
  await refuseLibraryFolder(library, folder)
  return join(folder, fileStem(name) + extension)
}

/**
 * Lets `write` make a file or folder under a hidden name, then gives it the wanted one: it is complete or absent.
 * Nothing is overwritten: where the name is taken, it gets a number. Returns the path.
 */
export async function deliver(
  library: Library,
  destination: Destination,
  write: (path: string) => Promise<void>,
): Promise<string> {
  const { folder, name, extension } = destination
  let path = await destinationPath(library, destination)
  const partial = join(folder, `.lamina-partial-${randomUUID()}`)
  try {
    await write(partial)
    for (let count = 2; existsSync(path); count++) path = join(folder, `${fileStem(name)}-${count}${extension}`)
    await rename(partial, path)
    // Some network and removable file systems cannot sync a folder.
    await syncFolder(folder).catch(() => {})
    return path
  } catch (error) {
    // The hidden name would mean nothing to the user.
    if (Object(error).path?.startsWith(partial)) Object(error).path = folder
    throw error
  } finally {
    await rm(partial, { recursive: true, force: true }).catch(() => {})
  }
}

/** Copies a file or a folder, and syncs each file. */
export async function copyDurably(from: string, to: string): Promise<void> {
  if (!(await stat(from)).isDirectory()) return pipeline(createReadStream(from), createWriteStream(to, { flush: true }))
  await mkdir(to)
  for (const name of await readdir(from)) await copyDurably(join(from, name), join(to, name))
}
