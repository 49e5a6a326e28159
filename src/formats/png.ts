import { deflateSync } from 'node:zlib'
import { decode, type DecodedPng } from 'fast-png'
import { InputError } from '../core/errors.ts'
import type { Voxels } from '../core/volume/volume.ts'
import type { InputFile } from './input/file.ts'
import { CUT_SHORT, inflateExpected } from './input/inflate.ts'
import { findPicture } from './picture.ts'
import { channelOf, greyOf, luma, narrowed, type Samples } from './samples.ts'
import type { FoundScan } from './scan.ts'

const SIGNATURE_BYTES = 8
/** By colour type. */
const CHANNELS = [1, 0, 3, 1, 2, 0, 4]
/** A picture with a palette and no more colours than this is a label map, whose labels are the palette's indices. */
const MOST_LABELS = 16

export async function findPng(file: InputFile): Promise<FoundScan[]> {
  const header = await file.read(0, 29)
  const [columns, rows, depth, colourType, interlaced] = [
    header.readUInt32BE(16),
    header.readUInt32BE(20),
    header[24],
    header[25],
    header[28],
  ]
  if (interlaced && depth < 8) throw new InputError('is an interlaced PNG of under 8 bits, which is not supported')
  return findPicture(file, columns, rows, async () => {
    const chunks = chunksOf(await file.read())
    // The library unpacks without a limit, and takes missing rows as black.
    const expected = rows * (1 + Math.ceil((columns * CHANNELS[colourType] * depth) / 8))
    const packed = Buffer.concat(chunks.filter(({ type }) => type === 'IDAT').map(({ bytes }) => bytes.subarray(8, -4)))
    const rowBytes = await inflateExpected(packed, expected)
    if (rowBytes.length < expected) throw new InputError(CUT_SHORT)
    // It also unpacks slowly, and so is given the rows as they are now.
    const data = chunkOf('IDAT', deflateSync(rowBytes, { level: 0 }))
    const essential = chunks
      .filter(({ type }) => /^(?!IDAT)[A-Z]/.test(type))
      .map(({ bytes }) => bytes)
      .toSpliced(-1, 0, data)
    return maskAsOnes(narrowed(valuesOf(decode(Buffer.concat([header.subarray(0, SIGNATURE_BYTES), ...essential])))))
  })
}

function chunksOf(png: Buffer): { type: string; bytes: Buffer }[] {
  const chunks = []
  for (let at = SIGNATURE_BYTES; chunks.at(-1)?.type !== 'IEND'; at += chunks.at(-1)!.bytes.length) {
    if (at + 12 > png.length) throw new InputError(CUT_SHORT)
    chunks.push({
      type: png.toString('latin1', at + 4, at + 8),
      bytes: png.subarray(at, at + 12 + png.readUInt32BE(at)),
    })
  }
  return chunks
}

/** Its checksum is left at zero, since the library checks none unless asked. */
function chunkOf(type: string, content: Buffer): Buffer {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), content, Buffer.alloc(4)])
  chunk.writeUInt32BE(content.length)
  return chunk
}

function valuesOf(png: DecodedPng): Samples {
  const { width, height, depth, channels, palette } = png
  const samples = depth < 8 ? unpacked(png) : (png.data as Uint8Array | Uint16Array)
  if (palette && channels === 1) {
    const used = [...new Set(samples)]
    const coloured = used.some((index) => new Set(palette[index].slice(0, 3)).size > 1)
    const greys = palette.map(([red, green, blue]) => luma(red, green, blue))
    return coloured && used.length <= MOST_LABELS && greys[0] === 0
      ? samples
      : Float32Array.from(samples, (index) => greys[index])
  }
  const grey =
    channels > 2 ? greyOf(samples, width * height, channels) : channels === 2 ? channelOf(samples, 0, 2) : samples
  // What is transparent is background.
  if (channels % 2 === 0)
    for (let at = 0; at < grey.length; at++) if (samples[(at + 1) * channels - 1] === 0) grey[at] = 0
  return grey
}

/** Each row starts on a byte, with its first pixel in the highest bits. */
function unpacked({ width, height, depth, data }: DecodedPng): Uint8Array {
  const rowBytes = Math.ceil((width * depth) / 8)
  return Uint8Array.from({ length: width * height }, (_, at) => {
    const bit = (at % width) * depth
    return (data[Math.floor(at / width) * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & (2 ** depth - 1)
  })
}

/** Masks are saved as black and white so that they can be seen. */
function maskAsOnes(voxels: Voxels): Voxels {
  const white = voxels instanceof Uint8Array ? 255 : 65535
  const ones = new Uint8Array(voxels.length)
  for (let at = 0; at < ones.length; at++) {
    if (voxels[at] === white) ones[at] = 1
    else if (voxels[at] !== 0) return voxels
  }
  return ones
}
