import { InputError } from '../core/errors.ts'
import type { InputFile } from './input/file.ts'

const LONGEST_HEADER = 4 * 2 ** 20

/** The lines of a header up to the match of `end`, and the offset at which data may follow. */
export async function readTextHeader(file: InputFile, end: RegExp): Promise<{ lines: string[]; length: number }> {
  const bytes = await file.read(0, LONGEST_HEADER)
  const match = end.exec(bytes.toString('latin1'))
  if (!match && file.size > LONGEST_HEADER) throw new InputError('its header has no end')
  const length = match ? match.index + match[0].length : bytes.length
  return { lines: new TextDecoder().decode(bytes.subarray(0, length)).split(/\r?\n/), length }
}

/** Numbers that are separated by spaces or commas. */
export function numbersIn(text: string | undefined): number[] {
  return text?.match(/[^\s,()]+/g)?.map(Number) ?? []
}
