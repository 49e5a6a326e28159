import { createReadStream, readFileSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { InputError, quoted } from '../core/errors.ts'
import { writeFileAtomically } from '../formats/atomic-file.ts'
import { FORMAT_VERSION, NewerFormatError } from './database.ts'
import { itemSchema, type Item } from './records.ts'

export const RECORD_FILE = 'record.json'
/** Edits change it, so it has no entry among an item's checksums; gzip's own guards it. */
export const LABELS_FILE = 'labels.nii.gz'

/** The record beside an item's files, from which a lost database is rebuilt and of which archives are made. */
export function encodeRecord(item: Item): string {
  return JSON.stringify({ formatVersion: FORMAT_VERSION, crc32: crc32(JSON.stringify(item)), item })
}

export function writeRecord(folder: string, item: Item): Promise<void> {
  return writeFileAtomically(join(folder, RECORD_FILE), encodeRecord(item))
}

export function readRecord(folder: string): Item {
  try {
    const content = JSON.parse(readFileSync(join(folder, RECORD_FILE), 'utf8'))
    if (content.formatVersion > FORMAT_VERSION) throw new NewerFormatError()
    if (content.crc32 !== crc32(JSON.stringify(content.item))) throw new Error('wrong checksum')
    return itemSchema.parse(content.item)
  } catch (error) {
    throw error instanceof NewerFormatError ? error : new InputError('its record is damaged', { cause: error })
  }
}

export async function checksumOf(path: string): Promise<number> {
  let sum = 0
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 22 })) sum = crc32(chunk, sum)
  return sum
}

/** Makes the names in a folder survive a power cut. Windows cannot open a folder, and journals names by itself. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return
  await using handle = await open(folder)
  await handle.sync()
}

export function damaged(item: Item, cause?: unknown): InputError {
  const remedy = 'Restore a backup to repair it, or delete it.'
  return new InputError(`The files of the ${item.kind} ${quoted(item.name)} are damaged or missing. ${remedy}`, {
    cause,
  })
}
