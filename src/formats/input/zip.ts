import { posix } from 'node:path'
import { crc32 } from 'node:zlib'
import yauzl, { type Entry } from 'yauzl'
import { InputError } from '../../core/errors.ts'
import { checkBytes, checkCount, MAX_ARCHIVE_BYTES, MAX_FILES } from '../limits.ts'
import type { SkippedFile } from '../scan.ts'
import { pathWithin, readerOf, type InputFile } from './file.ts'
import { CLUTTER } from './folder.ts'
import { inflateBare } from './inflate.ts'

const STORED = 0
const DEFLATED = 8

/** The files in a zip archive on a disk. They are unpacked in memory when read, and nothing is ever written. */
export async function listZip(archive: InputFile, skipped: SkippedFile[]): Promise<InputFile[]> {
  // Left to decode names, the library would refuse the whole archive for one that leads out of it.
  const zip = await yauzl.openPromise(archive.path, { autoClose: false, decodeStrings: false })
  const files: InputFile[] = []
  const byName = new Map<string, InputFile>()
  let unpacked = 0
  try {
    checkCount(zip.entryCount, MAX_FILES, 'files')
    for await (const entry of zip.eachEntry()) {
      const stated = yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false)
      const name = pathWithin(stated)
      if (!name) skipped.push({ path: `${archive.path}/${stated}`, reason: 'its path leads out of the archive' })
      if (!name || name.endsWith('/') || name.split('/').some((part) => CLUTTER.test(part))) continue
      checkBytes((unpacked += entry.uncompressedSize), MAX_ARCHIVE_BYTES)
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true })
      files.push({
        path: `${archive.path}/${name}`,
        size: entry.uncompressedSize,
        archived: true,
        read: readerOf(() => unpack(archive, entry, fileDataStart)),
        beside: (other) => byName.get(posix.join(posix.dirname(name), other).toLowerCase()),
      })
      byName.set(name.toLowerCase(), files.at(-1)!)
    }
  } finally {
    zip.close()
  }
  return files
}

async function unpack(archive: InputFile, entry: Entry, start: number): Promise<Buffer> {
  if (entry.isEncrypted()) throw new InputError('is protected by a password; unpack the archive first')
  if (![STORED, DEFLATED].includes(entry.compressionMethod)) {
    throw new InputError('is compressed by a rare method; unpack the archive first')
  }
  checkBytes(entry.uncompressedSize)
  const packed = await archive.read(start, entry.compressedSize)
  const bytes = entry.compressionMethod === STORED ? packed : await inflateBare(packed, entry.uncompressedSize)
  if (crc32(bytes) !== entry.crc32) throw new InputError('is damaged: its checksum in the archive is wrong')
  return bytes
}
