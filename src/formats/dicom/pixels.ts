import dicomParser, { type Element } from 'dicom-parser'
import { InputError } from '../../core/errors.ts'
import { clamp } from '../../core/numbers.ts'
import { IDENTITY } from '../../core/volume/affine.ts'
import { cached, type InputFile } from '../input/file.ts'
import { CUT_SHORT } from '../input/inflate.ts'
import { checkCount, checkVolume, MAX_PARTS } from '../limits.ts'
import { channelOf, greyOf, luma, SAMPLE_TYPES, samplesIn, type Samples, type SampleType } from '../samples.ts'
import type { Attributes } from './attributes.ts'
import { codecFor, type FrameFormat } from './codecs.ts'
import type { DicomFile } from './parse.ts'
import { TRANSFER_SYNTAX } from './uids.ts'

/** The frames of one file. It keeps none of the file's bytes. */
export interface Pixels {
  columns: number
  rows: number
  frames: number
  /** One stored value per pixel, or its grey level if it has a colour. */
  read(frame: number): Promise<Samples>
}

interface Stored {
  samples: Samples
  planar?: boolean
  /** The codec has turned luminance and chrominance into red, green and blue. */
  rgb?: boolean
}

export function pixelElement(file: Attributes): Element | undefined {
  return file.element('PixelData') ?? file.element('FloatPixelData') ?? file.element('DoubleFloatPixelData')
}

export function pixelsOf({ attributes, body, transferSyntax }: DicomFile): Pixels {
  const element = pixelElement(attributes)
  if (!element) throw new InputError('is cut short: it has no pixel data')
  const [columns, rows] = [attributes.binary('Columns') ?? 0, attributes.binary('Rows') ?? 0]
  const frames = attributes.number('NumberOfFrames') || 1
  checkVolume({ dimensions: [columns, rows, 1], voxelToLps: IDENTITY })
  checkCount(frames, MAX_PARTS, 'frames')
  const bits = attributes.binary('BitsAllocated') ?? 0
  const kind = !attributes.element('PixelData') ? 'float' : attributes.binary('PixelRepresentation') ? 'int' : 'uint'
  const type = (bits === 1 ? 'uint8' : kind + bits) as SampleType
  const channels = attributes.binary('SamplesPerPixel') ?? 1
  if (!(type in SAMPLE_TYPES && [1, 3].includes(channels) && Number.isInteger(frames) && frames > 0)) {
    throw new InputError(`its ${frames} frames of ${channels} samples of ${bits} bits are not a known kind of image`)
  }

  const photometric = attributes.code('PhotometricInterpretation')
  const format: FrameFormat = { columns, rows, channels, bits, type, rgb: photometric === 'RGB' }
  const bitsStored = kind === 'float' ? bits : attributes.binary('BitsStored') || bits
  const palette = photometric === 'PALETTE COLOR' ? greyPalette(attributes) : undefined
  const readStored = element.hadUndefinedLength
    ? compressedFrames(body, element, format, frames, transferSyntax)
    : plainFrames(body, element, format, frames, {
        bigEndian: transferSyntax === TRANSFER_SYNTAX.explicitBigEndian,
        planar: attributes.binary('PlanarConfiguration') === 1,
        halved: photometric.endsWith('_422'),
      })

  async function read(frame: number): Promise<Samples> {
    const { samples, planar, rgb } = await readStored(frame)
    const count = columns * rows
    if (samples.length === count) {
      const values = bitsStored < bits ? lowBits(samples, bitsStored, kind === 'int') : samples
      return palette ? palette(values) : values
    }
    if (rgb || !photometric.startsWith('YBR_FULL')) return greyOf(samples, count, planar ? 1 : 3, planar ? count : 1)
    return planar ? samples.subarray(0, count) : channelOf(samples, 0, 3)
  }
  return { columns, rows, frames, read }
}

function plainFrames(
  body: InputFile,
  { dataOffset, length, vr }: Element,
  { columns, rows, channels, bits, type }: FrameFormat,
  frames: number,
  { bigEndian, planar, halved }: Record<'bigEndian' | 'planar' | 'halved', boolean>,
): (frame: number) => Promise<Stored> {
  const count = columns * rows * (halved ? 2 : channels)
  if (Math.min(length, body.size - dataOffset) < (frames * count * bits) / 8) throw new InputError(CUT_SHORT)
  // Bytes that were written as big-endian words have changed places in pairs.
  const pairsSwapped = bigEndian && bits <= 8 && vr === 'OW'
  return async (frame) => {
    // Frames of single bits follow each other with no padding, so one may start inside a word.
    const start = 2 * Math.floor((frame * count * bits) / 16)
    const skippedBits = frame * count * bits - 8 * start
    let bytes = await body.read(dataOffset + start, 2 * Math.ceil((skippedBits + count * bits) / 16))
    if (pairsSwapped) bytes = Buffer.from(bytes).swap16()
    if (bits === 1) return { samples: unpackBits(bytes, skippedBits, count) }
    const samples = samplesIn(bytes.subarray(skippedBits / 8), type, count, bigEndian)
    // Two pixels share their colour: Y Y Cb Cr.
    return { samples: halved ? samples.filter((_, index) => index % 4 < 2) : samples, planar }
  }
}

function unpackBits(bytes: Uint8Array, first: number, count: number): Uint8Array {
  const values = new Uint8Array(count)
  for (let pixel = 0, bit = first; pixel < count; pixel++, bit++) values[pixel] = (bytes[bit >> 3] >> (bit & 7)) & 1
  return values
}

function compressedFrames(
  body: InputFile,
  { dataOffset }: Element,
  format: FrameFormat,
  frames: number,
  transferSyntax: string,
): (frame: number) => Promise<Stored> {
  const decode = codecFor(transferSyntax)
  const encoded = cached(async () => splitFrames(await body.read(dataOffset), frames))
  return async (frame) => {
    const { bytes, ...layout } = await decode(Buffer.concat((await encoded())[frame]), format)
    const count = format.columns * format.rows * format.channels
    if (format.bits === 1 && bytes.length < count) return { samples: unpackBits(bytes, 0, count) }
    // A codec gives as many bytes as the stream's precision needs, which may be fewer than were allocated.
    const type = bytes.length === count ? (format.type.startsWith('u') ? 'uint8' : 'int8') : format.type
    return { samples: samplesIn(bytes, type, count), ...layout }
  }
}

/** The fragments of each frame. */
function splitFrames(bytes: Buffer, frames: number): Buffer[][] {
  const element = { tag: '', length: 0, dataOffset: 0 } as Required<Element>
  const faults: string[] = []
  const stream = new dicomParser.ByteStream(dicomParser.littleEndianByteArrayParser, bytes, 0)
  dicomParser.findEndOfEncapsulatedElement(stream, element, faults)
  if (faults.length > 0) throw new InputError('is cut short or damaged: its compressed pixels have no proper end')
  const starts = new Set(element.basicOffsetTable)
  const split: Buffer[][] = []
  for (const { offset, position, length } of element.fragments) {
    const fragment = bytes.subarray(position, position + length)
    // With no table of offsets, a frame starts at the opening marker of JPEG or JPEG 2000.
    const opens = starts.size > 0 ? starts.has(offset) : fragment[0] === 0xff && [0xd8, 0x4f].includes(fragment[1])
    if (split.length === 0 || element.fragments.length === frames || (frames > 1 && opens)) split.push([])
    split.at(-1)!.push(fragment)
  }
  if (split.length !== frames) throw new InputError(`is damaged: it holds ${split.length} frames instead of ${frames}`)
  return split
}

/** The unused high bits may hold an overlay, or lack the sign. Mostly they are in order, and nothing is copied. */
function lowBits(samples: Samples, bits: number, signed: boolean): Samples {
  const spare = 32 - bits
  const mask = signed ? -1 : 2 ** bits - 1
  let values = samples
  for (let at = 0; at < samples.length; at++) {
    const value = ((samples[at] << spare) >> spare) & mask
    if (value === samples[at]) continue
    if (values === samples) values = samples.slice()
    values[at] = value
  }
  return values
}

function greyPalette(file: Attributes): ((indices: Samples) => Float32Array) | undefined {
  // A label map's palette only colours its numbers.
  if (file.element('SegmentSequence')) return undefined
  const [entries, first] = file.binaries('RedPaletteColorLookupTableDescriptor')
  const length = entries || 2 ** 16
  const [red, green, blue] = (['Red', 'Green', 'Blue'] as const).map((colour) => {
    const key = `${colour}PaletteColorLookupTableData` as const
    return file.bytes(key).length < 2 * length ? [...file.bytes(key)] : file.binaries(key)
  })
  if (red.length < length) throw new InputError('its colour palette is missing or segmented, which is not supported')
  const shift = [red, green, blue].some((table) => table.some((value) => value > 255)) ? 8 : 0
  const grey = Float32Array.from({ length }, (_, at) => luma(red[at] >> shift, green[at] >> shift, blue[at] >> shift))
  return (indices) => new Float32Array(indices).map((index) => grey[clamp(index - first, 0, length - 1)])
}
