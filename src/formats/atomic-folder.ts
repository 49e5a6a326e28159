import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync } from 'node:fs'
import { mkdir, readdir, rename, rm, rmdir } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../core/errors.ts'

const STAGING = '.lamina-staging-'

/** Hidden files do not count: systems leave them everywhere. */
export function isOccupied(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).some((name) => !name.startsWith('.'))
}

export function refuseOccupied(folder: string): void {
  if (isOccupied(folder))
    throw new InputError(`${folder}: the folder is not empty; give --force to overwrite results in it`)
}

/**
 * Lets `fill` write into a staging folder, whose files move to `folder` only if it succeeds. `fill` makes that folder
 * when it has something to write, so that an interrupted computation leaves nothing behind.
 * `outdated`, given the new files' names, names the earlier ones that would pass for part of the new result.
 */
export async function writeIntoFolder<Result>(
  folder: string,
  fill: (staging: string) => Promise<Result>,
  outdated?: (names: string[]) => string[] | Promise<string[]>,
): Promise<{ result: Result; names: string[] }> {
  const isNew = (await mkdir(folder, { recursive: true })) !== undefined
  const remove = (name: string): Promise<void> => rm(join(folder, name), { recursive: true, force: true })
  for (const name of await readdir(folder)) if (name.startsWith(STAGING)) await remove(name)
  const staging = STAGING + randomUUID()
  try {
    const result = await fill(join(folder, staging))
    const names = await readdir(join(folder, staging))
    for (const name of (await outdated?.(names)) ?? []) await rm(join(folder, name), { force: true })
    for (const name of names) await rename(join(folder, staging, name), join(folder, name))
    return { result, names }
  } finally {
    await remove(staging)
    if (isNew && readdirSync(folder).length === 0) await rmdir(folder)
  }
}
