import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { SHARED_DATA } from './shared-data.ts'

/** A folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'lamina-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** The path of a real scan. Skips the test, and says why, where the scans are not at hand. */
export function sharedData(context, path) {
  const found = resolve(SHARED_DATA, path)
  context.skip(!existsSync(found), `needs ../shared/data/${path}`)
  return found
}
