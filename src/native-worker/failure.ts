import { InputError } from '../core/errors.ts'
import { systemCause } from '../formats/input/reasons.ts'

/** What to tell the user about something thrown, and whether the fault lies with their files rather than with us. */
export function describeFailure(error: unknown): { message: string; badInput: boolean } {
  if (error instanceof InputError) return { message: error.message, badInput: true }
  const { path } = Object(error) as NodeJS.ErrnoException
  const cause = systemCause(error)
  if (cause) return { message: path ? `${path}: ${cause}` : cause, badInput: true }
  return { message: `internal error: ${error instanceof Error ? error.message : String(error)}`, badInput: false }
}
