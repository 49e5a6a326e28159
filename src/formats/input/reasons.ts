import { getSystemErrorMap } from 'node:util'
import { InputError } from '../../core/errors.ts'
import type { SkippedFile } from '../scan.ts'

/** A sound file that holds no image. `kind` is what it is, such as "RT Plan". */
export class NotAnImage extends InputError {
  readonly kind?: string

  constructor(message: string, kind?: string) {
    super(message)
    this.kind = kind
  }
}

/** What the system refused, such as a file or memory, if that is what was thrown. */
export function systemCause(error: unknown): string | undefined {
  if (error instanceof RangeError && /allocation failed/i.test(error.message)) return 'not enough memory'
  return getSystemErrorMap().get(Object(error).errno)?.[1]
}

/** Why a file could not be read. Parsers and codecs meet damage by throwing anything, even bare numbers. */
export function reasonFor(error: unknown): string {
  if (error instanceof InputError) return error.message
  if (process.env.LAMINA_DEBUG) console.error(error)
  const cause = systemCause(error)
  return cause ? `cannot be read: ${cause}` : 'is damaged: its content does not follow its format'
}

export function skippedFor(path: string, error: unknown): SkippedFile {
  const reason = reasonFor(error)
  return error instanceof NotAnImage ? { path, reason, kind: error.kind } : { path, reason, damaged: true }
}
