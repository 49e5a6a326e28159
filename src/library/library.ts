import { randomBytes, randomUUID } from 'node:crypto'
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { mkdtemp, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type Database from 'better-sqlite3'
import { blame, InputError, quoted } from '../core/errors.ts'
import { NewerFormatError, openDatabase } from './database.ts'
import { checksumOf, damaged, LABELS_FILE, readRecord, syncFolder, writeRecord } from './item-folder.ts'
import { itemSchema, type Draft, type Item, type ItemOf, type Kind } from './records.ts'

const DATABASE_FILE = 'library.sqlite'
/** Given up when the disk is full, because recording a deletion takes room before it makes any. */
const RESERVE_FILE = 'work/reserve'
const RESERVE_BYTES = 1 << 21
const OWNER_ONLY = 0o700

export class MissingItemError extends InputError {}

/**
 * Series, segmentations and models. Each is a folder in `items/` that describes itself and arrives there by one
 * rename, and a row in the database, which answers every query.
 */
export class Library {
  readonly folder: string
  /** What was found wrong on opening, for the user. */
  readonly notices: string[] = []
  readonly #database: Database.Database
  readonly #turns = new Map<string, Promise<unknown>>()

  static open(folder: string): Promise<Library> {
    return blame(`The library ${folder}`, async () => {
      const library = new Library(folder)
      try {
        library.#indexUnknownFolders()
        await library.eraseDeleted()
        await writeFile(join(folder, RESERVE_FILE), randomBytes(RESERVE_BYTES)).catch(() => {})
      } catch (error) {
        library.close()
        throw error
      }
      return library
    })
  }

  private constructor(folder: string) {
    this.folder = folder
    mkdirSync(folder, { recursive: true, mode: OWNER_ONLY })
    const names = readdirSync(folder).filter((name) => !/^(\.|lost\+found$)/.test(name))
    // Opening empties `work/` and locks others out, which must not happen to a folder of the user's own.
    if (
      names.length > 0 &&
      !names.includes(DATABASE_FILE) &&
      !['items', 'work'].every((name) => names.includes(name))
    ) {
      throw new InputError('is a folder with other files in it; choose a new or empty one')
    }
    const { database, wasDamaged } = openDatabase(join(folder, DATABASE_FILE))
    this.#database = database
    if (wasDamaged || (names.length > 0 && !names.includes(DATABASE_FILE))) {
      this.notices.push(`${DATABASE_FILE} was damaged or missing, and has been rebuilt from the stored records.`)
    }
    chmodSync(folder, OWNER_ONLY)
    rmSync(join(folder, 'work'), { recursive: true, force: true, maxRetries: 3 })
    for (const name of ['items', 'work']) mkdirSync(join(folder, name), { recursive: true })
  }

  close(): void {
    this.#database.close()
  }

  /** An empty folder on the library's disk. Whatever is left of it goes at the next start. */
  workFolder(): Promise<string> {
    return mkdtemp(join(this.folder, 'work', 'job-'))
  }

  pathOf(id: string, file = ''): string {
    return join(this.folder, 'items', id, file)
  }

  /** The path of one of an item's files, once its checksum has been found right. */
  async verifiedPath(item: Item, file: string): Promise<string> {
    const path = this.pathOf(item.id, file)
    if (!Object.hasOwn(item.checksums, file)) throw new MissingItemError(`${quoted(item.name)} has no ${file}.`)
    if ((await checksumOf(path).catch(() => -1)) !== item.checksums[file]) throw damaged(item)
    return path
  }

  /** Also finds an item whose deletion can still be undone. */
  find(id: string): Item | undefined {
    return this.#select('id = ?', id)[0]
  }

  get<K extends Kind>(kind: K, id: string): ItemOf<K> {
    const item = this.find(id)
    if (item?.kind !== kind || item.deleted) throw new MissingItemError(`This ${kind} is no longer in the library.`)
    return item as ItemOf<K>
  }

  /** Oldest first. The parent of a series is its study, of a segmentation its series, and of a model its workflow. */
  list<K extends Kind>(kind: K, parent?: string): ItemOf<K>[] {
    const items =
      parent === undefined
        ? this.#select('kind = ? AND NOT deleted', kind)
        : this.#select('kind = ? AND parent = ? AND NOT deleted', kind, parent)
    return (items as ItemOf<K>[]).sort((a, b) => Number(a.createdAt > b.createdAt) - Number(a.createdAt < b.createdAt))
  }

  /** For each series that has segmentations: how many, and how many of them are reviewed. */
  reviewCounts(): Map<string, { total: number; reviewed: number }> {
    const query = `SELECT parent, count(*) AS total, sum(record ->> 'reviewed') AS reviewed
                   FROM items WHERE kind = 'segmentation' AND NOT deleted GROUP BY parent`
    const rows = this.#database.prepare<[], { parent: string; total: number; reviewed: number }>(query).all()
    return new Map(rows.map(({ parent, ...counts }) => [parent, counts]))
  }

  /** Takes over `staged`, a folder within a work folder whose files are complete and synced. */
  async add<I extends Item>(staged: string, draft: Draft<I>): Promise<I> {
    const checksums: Record<string, number> = {}
    for (const file of await readdir(staged)) {
      if (file !== LABELS_FILE) checksums[file] = await checksumOf(join(staged, file))
    }
    const fresh = { id: randomUUID(), notes: '', createdAt: new Date().toISOString(), deleted: false }
    const item = itemSchema.parse({ ...fresh, ...draft, checksums })
    await this.adopt(staged, item)
    return item as I
  }

  /** `add` for an item that has a whole record already. It replaces the item with the same id. */
  async adopt(staged: string, item: Item): Promise<void> {
    if (item.kind === 'segmentation') this.get('series', item.seriesId)
    await writeRecord(staged, item)
    await syncFolder(staged)
    await this.#removeFolder(item.id)
    await rename(staged, this.pathOf(item.id))
    await syncFolder(this.pathOf(''))
    this.#index(item)
  }

  /** Runs `work` once all earlier work on the same item has ended. */
  inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#turns.get(id) ?? Promise.resolve()).then(work, work)
    this.#turns.set(id, turn)
    return turn.finally(() => this.#turns.get(id) === turn && this.#turns.delete(id))
  }

  update<K extends Kind>(kind: K, id: string, changes: Partial<ItemOf<K>>): Promise<ItemOf<K>> {
    return this.inTurn(id, () => this.save({ ...this.get(kind, id), ...changes }))
  }

  /** Call it in the item's turn. */
  async save<I extends Item>(item: I): Promise<I> {
    await writeRecord(this.pathOf(item.id), item)
    this.#index(item)
    return item
  }

  /** Hides items, or brings them back. Only the database is told, so that even a damaged item can be deleted. */
  async setDeleted(ids: string[], deleted: boolean): Promise<void> {
    await Promise.allSettled(ids.map((id) => this.#turns.get(id)))
    const mark = this.#database.transaction(() => {
      for (const item of ids.flatMap((id) => this.find(id) ?? [])) this.#index({ ...item, deleted })
    })
    try {
      mark()
    } catch (error) {
      if (Object(error).code !== 'SQLITE_FULL') throw error
      rmSync(join(this.folder, RESERVE_FILE), { force: true })
      mark()
    }
  }

  /** Removes for good those of `ids` that are still deleted, with their segmentations. */
  async eraseDeleted(ids: string[] = this.#ids('deleted')): Promise<void> {
    const doomed = ids.filter((id) => this.find(id)?.deleted)
    const children = doomed.flatMap((id) => this.#ids(`kind = 'segmentation' AND parent = ?`, id))
    const all = [...children, ...doomed]
    if (all.length === 0) return
    for (const id of all) await this.inTurn(id, () => this.#removeFolder(id))
    this.#database.prepare('DELETE FROM items WHERE id IN (SELECT value FROM json_each(?))').run(JSON.stringify(all))
  }

  async #removeFolder(id: string): Promise<void> {
    if (!existsSync(this.pathOf(id))) return
    const bin = join(this.folder, 'work', `erased-${randomUUID()}`)
    await rename(this.pathOf(id), bin)
    await rm(bin, { recursive: true, force: true })
  }

  /** A folder with no row arrived just before a crash, or has outlived its database. */
  #indexUnknownFolders(): void {
    const known = new Set(this.#ids('true'))
    const unknown = readdirSync(this.pathOf('')).filter((id) => !known.has(id) && !id.startsWith('.'))
    this.#database.transaction(() => {
      for (const id of unknown) {
        try {
          const item = readRecord(this.pathOf(id))
          if (item.id === id) this.#index(item)
        } catch (error) {
          if (!(error instanceof InputError) || error instanceof NewerFormatError) throw error
          this.notices.push(`${this.pathOf(id)} is not listed, because ${error.message}.`)
        }
      }
    })()
  }

  #index(item: Item): void {
    const query = `INSERT INTO items (record, crc32) VALUES (@record, checksum(@record))
                   ON CONFLICT (id) DO UPDATE SET record = excluded.record, crc32 = excluded.crc32`
    this.#database.prepare(query).run({ record: JSON.stringify(item) })
  }

  #column(column: string, condition: string, values: string[]): string[] {
    const query = `SELECT ${column} FROM items WHERE ${condition} ORDER BY rowid`
    return this.#database
      .prepare<string[], string>(query)
      .pluck()
      .all(...values)
  }

  #ids(condition: string, ...values: string[]): string[] {
    return this.#column('id', condition, values)
  }

  #select(condition: string, ...values: string[]): Item[] {
    return this.#column('record', condition, values).map((record) => JSON.parse(record))
  }
}
