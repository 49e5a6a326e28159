import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { checkCount, MAX_FILES } from '../limits.ts'
import type { SkippedFile } from '../scan.ts'
import { diskFile, type InputFile } from './file.ts'
import { skippedFor } from './reasons.ts'

/** Puts IM2 before IM10, without a collator's cost. */
const shortestFirst = (a: string, b: string): number => a.length - b.length || (a < b ? -1 : Number(a > b))

/** Files and folders that operating systems and version control leave beside the user's own. */
export const CLUTTER = /^(\._.*|\.DS_Store|\.git|\.Trash.*|__MACOSX|Thumbs\.db|desktop\.ini|\$RECYCLE\.BIN)$/i

/** Every file below `root`. Links are followed, but no folder is visited twice. */
export function listFolder(root: string, skipped: SkippedFile[]): InputFile[] {
  const files: InputFile[] = []
  const visited = new Set<string>()
  const paths = [root]
  for (const path of paths) {
    try {
      const status = statSync(path, { bigint: true })
      const identity = `${status.dev} ${status.ino || path}`
      if (status.isFile()) files.push(diskFile(path, Number(status.size)))
      else if (!status.isDirectory()) skipped.push({ path, reason: 'is not an ordinary file' })
      else if (!visited.has(identity)) {
        visited.add(identity)
        for (const name of readdirSync(path).sort(shortestFirst)) if (!CLUTTER.test(name)) paths.push(join(path, name))
      }
    } catch (error) {
      if (path === root) throw error
      skipped.push(skippedFor(path, error))
    }
    checkCount(paths.length - 1, MAX_FILES, 'files')
  }
  return files
}
