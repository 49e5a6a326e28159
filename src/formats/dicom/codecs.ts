import { InputError } from '../../core/errors.ts'
import type { SampleType } from '../samples.ts'
import { decodeRle } from './rle.ts'
import { TRANSFER_SYNTAX } from './uids.ts'

export interface FrameFormat {
  columns: number
  rows: number
  channels: number
  /** Allocated to a sample. */
  bits: number
  type: SampleType
  /** The colours are stored as red, green and blue. */
  rgb: boolean
}

export interface Decoded {
  /** Little-endian samples. */
  bytes: Uint8Array
  planar?: boolean
  rgb?: boolean
}

type Codec = (encoded: Buffer, format: FrameFormat) => Promise<Decoded>

const JPEG_FAMILY = /^1\.2\.840\.10008\.1\.2\.4\.(50|51|53|55|57|70|80|81|90|91|201|202|203)$/
const ENCAPSULATED_PLAIN = '1.2.840.10008.1.2.1.98'

export function codecFor(transferSyntax: string): Codec {
  if (transferSyntax === TRANSFER_SYNTAX.rle) {
    return async (encoded, { columns, rows, channels, bits }) => ({
      bytes: decodeRle(encoded, Math.ceil(columns * rows * Math.min(1, bits / 8)), channels, Math.ceil(bits / 8)),
    })
  }
  if (transferSyntax === ENCAPSULATED_PLAIN) return async (bytes) => ({ bytes })
  if (JPEG_FAMILY.test(transferSyntax)) {
    return async (encoded, format) => (await import('../jpeg/decode.ts')).decodeJpeg(encoded, format)
  }
  const video = /^1\.2\.840\.10008\.1\.2\.4\.10\d/.test(transferSyntax) ? ', a video format' : ''
  throw new InputError(`its compression (transfer syntax ${transferSyntax}${video}) is not supported`)
}
