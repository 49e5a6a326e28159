import { InputError } from '../../core/errors.ts'

export interface JpegHeader {
  process: 'dct' | 'lossless' | 'ls' | '2000' | 'high-throughput'
  columns: number
  rows: number
  channels: number
  bits: number
}

const CODESTREAM_START = Buffer.from([0xff, 0x4f, 0xff, 0x51])
const PROCESSES: Record<number, JpegHeader['process']> = {
  0xc0: 'dct',
  0xc1: 'dct',
  0xc2: 'dct',
  0xc3: 'lossless',
  0xf7: 'ls',
}

/** What a stream of the JPEG family says it is. Reading this first keeps a decoder from trusting a wild size. */
export function readJpegHeader(bytes: Buffer): JpegHeader {
  if (bytes[1] !== 0xd8) {
    const at = bytes.indexOf(CODESTREAM_START)
    if (at < 0) throw new InputError('its compressed pixels are damaged')
    return {
      process: bytes[at + 6] & 0x40 ? 'high-throughput' : '2000',
      columns: bytes.readUInt32BE(at + 8) - bytes.readUInt32BE(at + 16),
      rows: bytes.readUInt32BE(at + 12) - bytes.readUInt32BE(at + 20),
      channels: bytes.readUInt16BE(at + 40),
      bits: (bytes[at + 42] & 0x7f) + 1,
    }
  }
  for (const { marker, content } of segmentsOf(bytes)) {
    if (!PROCESSES[marker]) continue
    const [rows, columns] = [content.readUInt16BE(1), content.readUInt16BE(3)]
    return { process: PROCESSES[marker], bits: content[0], rows, columns, channels: content[5] }
  }
  throw new InputError('its JPEG pixels are damaged, or coded in a rare way that is not supported')
}

/** The marker segments up to the first start of scan. `end` is where a segment stops. */
export function* segmentsOf(bytes: Buffer): Generator<{ marker: number; content: Buffer; end: number }> {
  for (let at = 2; bytes[at] === 0xff;) {
    const marker = bytes[at + 1]
    if (marker === 0xff) at++
    else {
      const end = at + 2 + bytes.readUInt16BE(at + 2)
      yield { marker, content: bytes.subarray(at + 4, end), end }
      if (marker === 0xda) return
      at = end
    }
  }
}
