import { promisify } from 'node:util'
import { constants, crc32, deflateRaw } from 'node:zlib'

const BLOCK_BYTES = 1 << 20
/** Enough to keep the thread pool busy, without a compressor's memory for every block at once. */
const LANES = 8
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff)
const LAST_BLOCK = Uint8Array.of(3, 0)

/** The pieces of one gzip stream of `parts`. Blocks that end on a byte boundary are deflated on all cores and joined. */
export async function gzipInParallel(parts: Uint8Array[], integers: boolean): Promise<Uint8Array[]> {
  const blocks = parts.flatMap((part) =>
    Array.from({ length: Math.ceil(part.length / BLOCK_BYTES) }, (_, index) =>
      part.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES),
    ),
  )
  // Labels are runs and scans are noise, so for whole numbers a search for longer repeats only costs time.
  const strategy = integers ? constants.Z_RLE : constants.Z_DEFAULT_STRATEGY
  const options = { level: 1, strategy, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: BLOCK_BYTES + 1024 }
  const packed: Uint8Array[] = []
  let [next, checksum, size] = [0, 0, 0]
  const lane = async (): Promise<void> => {
    while (next < blocks.length) {
      const index = next++
      const packing = promisify(deflateRaw)(blocks[index], options)
      checksum = crc32(blocks[index], checksum)
      size += blocks[index].length
      packed[index] = await packing
    }
  }
  await Promise.all(Array.from({ length: LANES }, lane))
  return [GZIP_HEADER, ...packed, LAST_BLOCK, new Uint8Array(Uint32Array.of(checksum, size).buffer)]
}
