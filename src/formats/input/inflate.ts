import { promisify } from 'node:util'
import { createUnzip, inflateRaw, unzip } from 'node:zlib'
import { InputError } from '../../core/errors.ts'
import { checkBytes, MAX_FILE_BYTES } from '../limits.ts'

/** No deflate stream unpacks to more than this many times its size. */
const BEST_RATIO = 1032
/** Some writers leave padding after the voxels. */
const SLACK_BYTES = 1 << 20

export const CUT_SHORT = 'is cut short: it ends before its last voxel'

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b
}

/** The first `length` bytes of a gzip stream, of which `packed` may be only the start. */
export async function inflateStart(packed: Buffer, length: number): Promise<Buffer> {
  try {
    for await (const chunk of createUnzip({ chunkSize: length, flush: 0, finishFlush: 0 }).end(packed)) return chunk
    return Buffer.alloc(0)
  } catch (error) {
    throw explained(error)
  }
}

/** Unpacks gzip or zlib data off the main thread, into one buffer of the size that a header promised. */
export async function inflateExpected(packed: Buffer, expected: number): Promise<Buffer> {
  checkBytes(expected)
  if (expected > packed.length * BEST_RATIO) throw new InputError(CUT_SHORT)
  const size = expected + SLACK_BYTES
  return promisify(unzip)(packed, { chunkSize: Math.min(size, 2 ** 30), maxOutputLength: size }).catch((error) => {
    throw explained(error)
  })
}

/** Unpacks deflate data that has no wrapper. */
export async function inflateBare(packed: Buffer, limit: number = MAX_FILE_BYTES): Promise<Buffer> {
  const chunkSize = Math.min(limit, 1 << 22) + 64
  return promisify(inflateRaw)(packed, { chunkSize, maxOutputLength: limit + 1 }).catch((error) => {
    throw explained(error)
  })
}

function explained(error: unknown): InputError {
  const { code } = error as NodeJS.ErrnoException
  if (code === 'Z_BUF_ERROR') return new InputError(CUT_SHORT)
  if (code === 'ERR_BUFFER_TOO_LARGE') return new InputError('unpacks to more data than its header allows')
  return new InputError('its compressed data is damaged')
}
