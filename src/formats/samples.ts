import { InputError } from '../core/errors.ts'
import type { Voxels } from '../core/volume/volume.ts'
import { CUT_SHORT } from './input/inflate.ts'

export const SAMPLE_TYPES = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
}

export type SampleType = keyof typeof SAMPLE_TYPES
export type Samples = Voxels | Int8Array | Uint32Array | Int32Array | Float64Array

export const bytesPer = (type: SampleType): number => SAMPLE_TYPES[type].BYTES_PER_ELEMENT

/** The first `count` numbers in `bytes`: a view of them, unless their alignment or byte order forbids it. */
export function samplesIn(bytes: Uint8Array, type: SampleType, count: number, bigEndian = false): Samples {
  const size = bytesPer(type)
  if (bytes.length < count * size) throw new InputError(CUT_SHORT)
  const swapped = bigEndian && size > 1
  const own = swapped || bytes.byteOffset % size ? new Uint8Array(bytes.subarray(0, count * size)) : bytes
  if (swapped) Buffer.from(own.buffer)[`swap${(8 * size) as 16 | 32 | 64}`]()
  const samples = new SAMPLE_TYPES[type](own.buffer as ArrayBuffer, own.byteOffset, count)
  if (!(samples instanceof BigInt64Array || samples instanceof BigUint64Array)) return samples
  const numbers = new Float64Array(count)
  for (let offset = 0; offset < count; offset++) numbers[offset] = Number(samples[offset])
  return numbers
}

/** Stored values as one of the four types that a volume may have. */
export function asVoxels(samples: Samples, slope = 1, intercept = 0): Voxels {
  if (slope !== 1 || intercept !== 0) {
    const scaled = new Float32Array(samples.length)
    for (let offset = 0; offset < scaled.length; offset++) scaled[offset] = samples[offset] * slope + intercept
    return scaled
  }
  if (samples instanceof Int8Array) return new Int16Array(samples)
  if (samples instanceof Float64Array) return new Float32Array(samples)
  return samples instanceof Int32Array || samples instanceof Uint32Array ? narrowed(samples) : samples
}

/** The smallest type that holds the values. */
export function narrowed(samples: Samples): Voxels {
  if (samples instanceof Uint8Array) return samples
  let [least, most] = [0, 0]
  for (let offset = 0; offset < samples.length; offset++) {
    const value = samples[offset]
    if (!Number.isInteger(value)) return samples instanceof Float32Array ? samples : new Float32Array(samples)
    if (value < least) least = value
    if (value > most) most = value
  }
  if (least === 0 && most < 2 ** 16) return most < 2 ** 8 ? new Uint8Array(samples) : new Uint16Array(samples)
  return least >= -(2 ** 15) && most < 2 ** 15 ? new Int16Array(samples) : new Float32Array(samples)
}

/** The luma of ITU-R BT.601, in whole weights so that a grey pixel keeps its value exactly. */
export const luma = (red: number, green: number, blue: number): number => (299 * red + 587 * green + 114 * blue) / 1000

/** `count` grey values from colours whose pixels are `pixelStep` samples apart, and their channels `channelStep`. */
export function greyOf(colours: Samples, count: number, pixelStep: number, channelStep = 1): Float32Array {
  const grey = new Float32Array(count)
  for (let pixel = 0, at = 0; pixel < count; pixel++, at += pixelStep) {
    grey[pixel] = luma(colours[at], colours[at + channelStep], colours[at + 2 * channelStep])
  }
  return grey
}

/** One of `step` interleaved channels. */
export function channelOf(samples: Samples, channel: number, step: number): Samples {
  const picked = new (samples.constructor as new (length: number) => Samples)(samples.length / step)
  for (let offset = 0; offset < picked.length; offset++) picked[offset] = samples[offset * step + channel]
  return picked
}
