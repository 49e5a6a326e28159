import { NIFTIEXTENSION } from 'nifti-reader-js'
import { InputError } from '../../core/errors.ts'
import { labelInfoSchema, type LabelInfo } from '../../core/volume/labels.ts'

const COMMENT_CODE = 6
const FORMAT_VERSION = 1
const OPENING = '{"laminaLabels":'

/** Names, colours and codes travel as JSON in a comment extension, which other readers pass over. */
export function labelExtension(info: LabelInfo): NIFTIEXTENSION {
  const json = Buffer.from(JSON.stringify({ laminaLabels: FORMAT_VERSION, ...labelInfoSchema.parse(info) }))
  const size = Math.ceil((json.length + 8) / 16) * 16
  const padded = new Uint8Array(size - 8).fill(0x20)
  padded.set(json)
  return new NIFTIEXTENSION(size, COMMENT_CODE, padded.buffer, true)
}

export function labelInfoIn(extensions: NIFTIEXTENSION[]): LabelInfo | undefined {
  const text = extensions.map(({ edata }) => Buffer.from(edata).toString()).find((text) => text.startsWith(OPENING))
  if (!text) return undefined
  if (Number.parseInt(text.slice(OPENING.length)) > FORMAT_VERSION) {
    throw new InputError('its label table was written by a newer version of Lamina')
  }
  try {
    return labelInfoSchema.parse(JSON.parse(text.replaceAll('\0', '')))
  } catch {
    throw new InputError('its label table is damaged')
  }
}
