// oxlint-disable-next-line no-restricted-imports -- it words an error, and loads nothing of the solver
import { describeFailure } from '../native-worker/failure.ts'

const DISK_FULL = ['ENOSPC', 'EDQUOT', 'SQLITE_FULL']

/** What to tell the user about something thrown. */
export function messageOf(error: unknown): string {
  const { code, message } = Object(error) as NodeJS.ErrnoException
  if (DISK_FULL.includes(code!)) return 'The disk is full: no space left on device. Free some, and try again.'
  if (String(code).startsWith('SQLITE_')) return `The library's database could not be used: ${message}.`
  return describeFailure(error).message
}
