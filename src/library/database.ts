import { rmSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import Database from 'better-sqlite3'
import { InputError } from '../core/errors.ts'

/** Each step takes the database one format further. A released step never changes. */
const MIGRATIONS = [
  `CREATE TABLE items (
     record TEXT NOT NULL,
     crc32 INTEGER NOT NULL,
     id TEXT NOT NULL UNIQUE AS (record ->> 'id') STORED,
     kind TEXT NOT NULL AS (record ->> 'kind') STORED,
     parent TEXT AS (coalesce(record ->> 'seriesId', record ->> 'studyId', record ->> 'workflow')) STORED,
     deleted INTEGER NOT NULL AS (record ->> 'deleted') STORED
   ) STRICT;
   CREATE INDEX items_by_parent ON items (kind, parent);`,
]

/** Of the database, the items' records and the archives made of them. */
export const FORMAT_VERSION = MIGRATIONS.length

export class NewerFormatError extends InputError {
  constructor() {
    super('was written by a newer version of Lamina, and has been left as it is')
  }
}

/** A damaged database is replaced by an empty one, which the caller fills again from the items' own records. */
export function openDatabase(path: string): { database: Database.Database; wasDamaged: boolean } {
  try {
    return { database: connect(path), wasDamaged: false }
  } catch (error) {
    if (!(error instanceof Database.SqliteError)) throw error
    if (error.code === 'SQLITE_BUSY') throw new InputError('is open in another Lamina; close that one first')
    if (!/^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(error.code)) throw new InputError(error.message)
    for (const suffix of ['-journal', '']) rmSync(path + suffix, { force: true })
    return { database: connect(path), wasDamaged: true }
  }
}

function connect(path: string): Database.Database {
  const database = new Database(path, { timeout: 500 })
  database.function('checksum', { deterministic: true }, (text: string) => crc32(text))
  try {
    // The lock lasts as long as the process, however that ends, and keeps a second instance out.
    database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT')
    const version = database.pragma('user_version', { simple: true }) as number
    if (version > FORMAT_VERSION) throw new NewerFormatError()
    if (!isSound(database, version)) throw new Database.SqliteError('the check failed', 'SQLITE_CORRUPT')
    // Deleted rows are overwritten with zeros, and neither the journal nor a temporary file keeps a copy.
    database.exec(
      'PRAGMA journal_mode = TRUNCATE; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY',
    )
    for (let step = version; step < FORMAT_VERSION; step++) {
      database.exec(`BEGIN; ${MIGRATIONS[step]}; PRAGMA user_version = ${step + 1}; COMMIT`)
    }
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** SQLite checks its own structure but not the text in it, so each record carries a checksum. */
function isSound(database: Database.Database, version: number): boolean {
  if (database.pragma('integrity_check', { simple: true }) !== 'ok') return false
  return version === 0 || !database.prepare('SELECT 1 FROM items WHERE crc32 != checksum(record)').get()
}
