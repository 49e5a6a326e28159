import { getSystemErrorMap } from 'node:util'
import { InputError } from '../core/errors.ts'

/** What to tell the user about something thrown, and whether the fault lies with their files rather than with us. */
export function describeFailure(error: unknown): { message: string; badInput: boolean } {
  if (error instanceof InputError) return { message: error.message, badInput: true }
  const { errno, path } = Object(error) as NodeJS.ErrnoException
  const cause = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1]
  if (cause) return { message: path ? `${path}: ${cause}` : cause, badInput: true }
  return { message: `internal error: ${error instanceof Error ? error.message : String(error)}`, badInput: false }
}
