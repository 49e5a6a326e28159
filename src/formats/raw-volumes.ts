import { InputError } from '../core/errors.ts'
import { voxelCount, withVoxels, type Grid } from '../core/volume/volume.ts'
import { cached, type InputFile } from './input/file.ts'
import { CUT_SHORT, inflateExpected } from './input/inflate.ts'
import { checkCount, checkVolume, MAX_PARTS } from './limits.ts'
import { asVoxels, bytesPer, channelOf, greyOf, samplesIn, type SampleType } from './samples.ts'
import type { FoundScan, Scan } from './scan.ts'

/** What NIfTI, NRRD and MetaImage headers all come down to: equal volumes in one run of bytes. */
export interface RawVolumes extends Omit<Scan, 'volume'> {
  grid: Grid
  count: number
  /** The volumes' values for one voxel lie together, instead of one volume following another. */
  interleaved?: boolean
  /** Samples per voxel, if it has a colour: 3, or 4 with opacity. */
  colours?: number
  type: SampleType
  bigEndian: boolean
  slope?: number
  intercept?: number
  data: InputFile
  /** Where the data starts in its file; -1 if it is at the end. */
  start: number
  /** The data is a gzip or zlib stream, and the voxels start `skip` bytes into what it unpacks to; -1 as above. */
  packed?: { skip: number }
}

export const UNORIENTED = 'The file gives no orientation, so left and right are not known.'
export const UNSCALED = 'The file gives no voxel size. 1 mm was assumed, so lengths and volumes are not to scale.'

export function findRawVolumes(path: string, raw: RawVolumes): FoundScan[] {
  const {
    grid,
    count,
    interleaved,
    colours = 1,
    type,
    bigEndian,
    slope,
    intercept,
    data,
    start,
    packed,
    ...facts
  } = raw
  checkVolume(grid)
  if (!(Number.isInteger(count) && count > 0 && Number.isInteger(start) && start >= -1 && (packed?.skip ?? 0) >= -1)) {
    throw new InputError('the header gives an impossible size')
  }
  checkCount(count, MAX_PARTS, 'volumes')
  const length = voxelCount(grid) * colours
  const volumeBytes = length * bytesPer(type)
  const total = count * volumeBytes
  if (!packed && Math.max(start, 0) + total > data.size) throw new InputError(CUT_SHORT)
  const first = start < 0 ? data.size - total : start

  const readAll = async (): Promise<Buffer> => {
    if (!packed) return data.read(first, total)
    const bytes = await inflateExpected(await data.read(start), Math.max(packed.skip, 0) + total)
    return bytes.subarray(packed.skip < 0 ? -total : packed.skip)
  }
  const shared = cached(readAll)
  const samplesOf = async (index: number) => {
    if (count === 1) return samplesIn(await readAll(), type, length, bigEndian)
    if (interleaved) return channelOf(samplesIn(await shared(), type, count * length, bigEndian), index, count)
    if (!packed) return samplesIn(await data.read(first + index * volumeBytes, volumeBytes), type, length, bigEndian)
    return samplesIn((await shared()).subarray(index * volumeBytes), type, length, bigEndian).slice()
  }

  return Array.from({ length: count }, (_, index) => ({
    name: count > 1 ? `volume-${index + 1}` : 'volume',
    description: count > 1 ? `volume ${index + 1} of ${count}` : undefined,
    purpose: facts.labelInfo && 'segmentation',
    path,
    dimensions: grid.dimensions,
    async load() {
      const samples = await samplesOf(index)
      const voxels = colours > 1 ? greyOf(samples, voxelCount(grid), colours) : asVoxels(samples, slope, intercept)
      return { ...facts, volume: withVoxels(grid, voxels) }
    },
  }))
}
