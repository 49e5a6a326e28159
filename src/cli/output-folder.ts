import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../core/errors.ts'

const STAGING = '.lamina-partial-'

/** Lets `fill` write into a staging folder, whose files move to `folder` only if it succeeds. */
export async function intoFolder<Result>(
  folder: string,
  force: boolean | undefined,
  fill: (staging: string) => Promise<Result>,
): Promise<Result> {
  if (!force && existsSync(folder) && readdirSync(folder).some((name) => !name.startsWith('.'))) {
    throw new InputError(`${folder}: the folder is not empty; give --force to overwrite results in it`)
  }
  mkdirSync(folder, { recursive: true })
  const staging = mkdtempSync(join(folder, STAGING))
  try {
    const result = await fill(staging)
    for (const name of readdirSync(staging)) renameSync(join(staging, name), join(folder, name))
    return result
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}
