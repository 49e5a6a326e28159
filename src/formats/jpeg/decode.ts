import { InputError } from '../../core/errors.ts'
import type { Decoded } from '../dicom/codecs.ts'
import { readJpegHeader, type JpegHeader } from './header.ts'
import { decodeTwelveBit } from './twelve-bit.ts'

const END_MARKER = Buffer.from([0xff, 0xd9])
/** A start marker, and Adobe's segment for "no colour transform": without one, libjpeg takes the colours for YCbCr. */
const START_AS_RGB = Buffer.from('\xff\xd8\xff\xee\0\x0eAdobe\0\x64\0\0\0\0\0', 'latin1')

const LIBRARIES = {
  JPEGDecoder: () => import('@cornerstonejs/codec-libjpeg-turbo-8bit/decodewasmjs'),
  JpegLSDecoder: () => import('@cornerstonejs/codec-charls/decodewasmjs'),
  J2KDecoder: () => import('@cornerstonejs/codec-openjpeg/decodewasmjs'),
  HTJ2KDecoder: () => import('@cornerstonejs/codec-openjph/wasmjs'),
}
const started = new Map<string, Promise<WasmCodec>>()

/** Any stream of the JPEG family, by its own header: files often name another process than they use. */
export async function decodeJpeg(
  encoded: Buffer,
  expected: Pick<JpegHeader, 'columns' | 'rows' | 'channels'> & { rgb?: boolean },
): Promise<Decoded> {
  const header = readJpegHeader(encoded)
  const { process, columns, rows, channels, bits } = header
  if (columns !== expected.columns || rows !== expected.rows || channels !== expected.channels) {
    throw new InputError('its compressed pixels are not of the size that its header gives')
  }
  // Decoders make up the rest of a stream that stops early.
  if (encoded.lastIndexOf(END_MARKER) < encoded.length / 2) throw new InputError('its compressed pixels are cut short')
  if (process === 'lossless') {
    const { Decoder } = await import('jpeg-lossless-decoder-js')
    const values = new Decoder().decode(new Uint8Array(encoded).buffer, 0, encoded.length)
    return { bytes: new Uint8Array(values.buffer) }
  }
  if (process === 'ls') return decodeWith('JpegLSDecoder', encoded)
  if (process !== 'dct') return decodeWith(process === '2000' ? 'J2KDecoder' : 'HTJ2KDecoder', encoded)
  if (bits > 8) return { bytes: new Uint8Array(decodeTwelveBit(encoded, header).buffer) }
  const marked = expected.rgb ? Buffer.concat([START_AS_RGB, encoded.subarray(2)]) : encoded
  return { ...(await decodeWith('JPEGDecoder', marked)), rgb: true }
}

async function decodeWith(name: keyof typeof LIBRARIES, encoded: Buffer): Promise<Decoded> {
  const quiet = { print() {}, printErr() {} }
  if (!started.has(name))
    started.set(
      name,
      LIBRARIES[name]().then((library) => library.default(quiet)),
    )
  const decoder = new (await started.get(name)!)[name]()
  try {
    decoder.getEncodedBuffer(encoded.length).set(encoded)
    decoder.decode()
    const decoded = { bytes: new Uint8Array(decoder.getDecodedBuffer()), planar: decoder.getInterleaveMode?.() === 0 }
    if (decoded.bytes.length === 0) throw new Error('nothing was decoded')
    decoder.delete()
    return decoded
  } catch (cause) {
    // A failure may leave the module's memory in any state.
    started.delete(name)
    throw new InputError('its compressed pixels are damaged', { cause })
  }
}
