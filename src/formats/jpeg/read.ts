import type { InputFile } from '../input/file.ts'
import { findPicture } from '../picture.ts'
import { asVoxels, greyOf, narrowed, samplesIn } from '../samples.ts'
import type { FoundScan } from '../scan.ts'
import { decodeJpeg } from './decode.ts'
import { readJpegHeader } from './header.ts'

export async function findJpeg(file: InputFile): Promise<FoundScan[]> {
  const header = readJpegHeader(await file.read())
  const { columns, rows, channels, bits, process } = header
  const decode = async () => {
    const { bytes, planar } = await decodeJpeg(await file.read(), header)
    const count = columns * rows
    const samples = samplesIn(bytes, bits > 8 ? 'uint16' : 'uint8', count * channels)
    return channels === 1
      ? asVoxels(samples)
      : narrowed(greyOf(samples, count, planar ? 1 : channels, planar ? count : 1))
  }
  return findPicture(file, columns, rows, decode, { lossy: process === 'dct' })
}
