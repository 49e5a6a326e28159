// A backup and a study file are the same thing: an SQLite file of items' records and files. That has no limit on
// size, as zip has, and any SQLite tool can read it.
import { createReadStream } from 'node:fs'
import { mkdir, open, readdir, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { gunzipSync, gzip } from 'node:zlib'
import Database from 'better-sqlite3'
import { blame, InputError, quoted } from '../core/errors.ts'
import { FORMAT_VERSION, NewerFormatError } from './database.ts'
import { isIntact } from './integrity.ts'
import { damaged, encodeRecord, readRecord, RECORD_FILE } from './item-folder.ts'
import type { Library } from './library.ts'
import { Merge, type RestoreReport } from './merge.ts'
import { fileNameSchema, type Item } from './records.ts'

/** "LMNA" */
const APPLICATION_ID = 0x4c4d4e41
const PART_BYTES = 1 << 22
export const ARCHIVE_EXTENSION = '.lamina'

type Step = (fraction: number) => void

/** Returns a sentence for each item that is damaged, and therefore left out. */
export async function writeArchive(library: Library, items: Item[], path: string, step: Step): Promise<string[]> {
  const problems: string[] = []
  await using file = await open(path, 'wx', 0o600)
  const archive = new Database(path)
  try {
    // The file gets its name only once it is complete, so it needs no journal.
    archive.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION};
      PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;
      CREATE TABLE parts (item INTEGER NOT NULL, file TEXT NOT NULL, gzip BLOB NOT NULL) STRICT;
      CREATE INDEX parts_by_item ON parts (item, file)`)
    const insert = archive.prepare('INSERT INTO parts VALUES (?, ?, ?)')
    for (const [index, { id }] of items.entries()) {
      await library.inTurn(id, async () => {
        const [item, folder] = [library.find(id), library.pathOf(id)]
        if (!item || item.deleted) return
        if (!(await isIntact(folder, item))) return void problems.push(damaged(item).message)
        insert.run(index, RECORD_FILE, await compress(encodeRecord(item)))
        for (const name of await readdir(folder)) {
          if (name === RECORD_FILE || !fileNameSchema.safeParse(name).success) continue
          for await (const part of createReadStream(join(folder, name), { highWaterMark: PART_BYTES })) {
            step(index / items.length)
            insert.run(index, name, await compress(part))
          }
        }
      })
    }
  } finally {
    archive.close()
  }
  await file.sync()
  return problems
}

function compress(content: string | Buffer): Promise<Buffer> {
  return promisify(gzip)(content, { level: 1, chunkSize: PART_BYTES })
}

/** Adds what the library lacks and repairs what is damaged in it. Nothing that is intact is ever replaced. */
export function restoreArchive(library: Library, path: string, work: string, step: Step): Promise<RestoreReport> {
  return blame(path, async () => {
    await stat(path)
    using archive = openArchive(path)
    const merge = new Merge(library)
    for (const [done, number] of archive.numbers.entries()) {
      step(done / archive.numbers.length)
      const folder = join(work, String(done))
      await mkdir(folder)
      const item = await unpack(archive.database, number, folder)
      if (item && (await isIntact(folder, item))) await merge.take(folder, item)
      else
        merge.report.problems.push(
          item ? `The ${item.kind} ${quoted(item.name)} is damaged.` : `Item ${done + 1} is damaged.`,
        )
      await rm(folder, { recursive: true, force: true })
    }
    return merge.report
  })
}

function openArchive(path: string): { database: Database.Database; numbers: number[] } & Disposable {
  let database: Database.Database | undefined
  try {
    database = new Database(path, { readonly: true })
    database.pragma('trusted_schema = OFF')
    const isTable = database.prepare(`SELECT 1 FROM sqlite_schema WHERE name = 'parts' AND type = 'table'`).get()
    if (database.pragma('application_id', { simple: true }) !== APPLICATION_ID) throw new Error('another application')
    if ((database.pragma('user_version', { simple: true }) as number) > FORMAT_VERSION) throw new NewerFormatError()
    if (!isTable) throw new Error('no table of parts')
    const numbers = database.prepare<[], number>('SELECT DISTINCT item FROM parts ORDER BY item').pluck().all()
    return { database, numbers, [Symbol.dispose]: () => database!.close() }
  } catch (error) {
    database?.close()
    if (error instanceof NewerFormatError) throw error
    throw new InputError('is not a backup or study file of Lamina, or is incomplete', { cause: error })
  }
}

/** Undefined if the item cannot be read. A fault in writing, such as a full disk, is thrown. */
async function unpack(archive: Database.Database, number: number, folder: string): Promise<Item | undefined> {
  try {
    const names = archive.prepare<[number], string>('SELECT DISTINCT file FROM parts WHERE item = ?').pluck()
    const parts = archive.prepare<[number, string], Buffer>(
      'SELECT gzip FROM parts WHERE item = ? AND file = ? ORDER BY rowid',
    )
    for (const name of names.all(number)) {
      const unpacked = parts.pluck().iterate(number, name)
      const content = Iterator.from(unpacked).map((part) => gunzipSync(part, { maxOutputLength: PART_BYTES }))
      try {
        await writeFile(join(folder, fileNameSchema.parse(name)), content, { flush: true })
      } finally {
        unpacked.return!()
      }
    }
    return readRecord(folder)
  } catch (error) {
    if (error instanceof NewerFormatError || Object(error).syscall) throw error
    return undefined
  }
}
