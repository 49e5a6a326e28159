import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { quoted } from '../core/errors.ts'
import { readEdited } from './edits.ts'
import { isIntact } from './integrity.ts'
import type { Library } from './library.ts'
import type { Item, Segmentation } from './records.ts'

export interface RestoreReport {
  added: number
  present: number
  repairedIds: string[]
  /** The series that the file holds, as the library now knows them. */
  seriesIds: string[]
  problems: string[]
}

/** Brings items from an archive into a library that may hold some of them, in the same state or another. */
export class Merge {
  readonly report: RestoreReport = { added: 0, present: 0, repairedIds: [], seriesIds: [], problems: [] }
  readonly #library: Library
  /** A scan that both workstations imported has a different id on each. */
  readonly #seriesByFingerprint: Map<string, string>
  readonly #localSeriesIds = new Map<string, string>()
  /** By `sharedId`: a record of each shared mask that was here before, and the new id of one that differs from it. */
  readonly #sharedHere: Map<string | undefined, Segmentation>
  readonly #partedIds = new Map<string, string>()

  constructor(library: Library) {
    this.#library = library
    this.#seriesByFingerprint = new Map(library.list('series').map(({ fingerprint, id }) => [fingerprint, id]))
    const shared = library.list('segmentation').filter(({ sharedId }) => sharedId)
    this.#sharedHere = new Map(shared.map((mask) => [mask.sharedId, mask]))
  }

  /** `folder` holds the item's files, found intact. A series must come before its segmentations. */
  async take(folder: string, archived: Item): Promise<void> {
    const item = this.#localised(archived)
    if (!item) return void this.report.problems.push(`The segmentation ${quoted(archived.name)} has no scan.`)
    const library = this.#library
    await library.inTurn(item.id, async () => {
      const local = library.find(item.id)
      if (!local) return this.#add(folder, item.kind === 'segmentation' ? this.#asSharedHere(item) : item)
      if (!(await isIntact(library.pathOf(local.id), local))) {
        // Only a manual segmentation's files change. Of any other item, what the user has written since still holds.
        const kept =
          item.kind === 'segmentation' && item.origin === 'manual'
            ? item
            : { ...local, checksums: item.checksums, deleted: false }
        await library.adopt(folder, kept)
        return void this.report.repairedIds.push(item.id)
      }
      if (local.deleted) await library.save({ ...local, deleted: false })
      if (item.kind === 'segmentation' && !(await this.#hasEqual(folder, item))) {
        return this.#add(folder, { ...this.#setApart(item), id: randomUUID() })
      }
      this.report[local.deleted ? 'added' : 'present']++
    })
  }

  #localised(item: Item): Item | undefined {
    if (item.kind === 'model') return item
    if (item.kind === 'segmentation') {
      const seriesId = this.#localSeriesIds.get(item.seriesId)
      return seriesId === undefined ? undefined : { ...item, seriesId }
    }
    const id = this.#seriesByFingerprint.get(item.fingerprint) ?? item.id
    this.#localSeriesIds.set(item.id, id)
    this.report.seriesIds.push(id)
    return { ...item, id }
  }

  /** The records of a shared mask are shown, changed and deleted as one, so they must say the same. */
  #asSharedHere(item: Segmentation): Segmentation {
    const here = this.#sharedHere.get(item.sharedId)
    if (!here) return item
    const { name, notes, reviewed, side } = here
    return notes.includes(item.notes) ? { ...item, name, notes, reviewed, side } : this.#setApart(item)
  }

  /** The file's state of a segmentation, to stand beside the library's. */
  #setApart({ name, sharedId, ...rest }: Segmentation): Segmentation {
    if (sharedId && !this.#partedIds.has(sharedId)) this.#partedIds.set(sharedId, randomUUID())
    return { ...rest, name: `${name} (from file)`, sharedId: sharedId && this.#partedIds.get(sharedId) }
  }

  async #add(folder: string, item: Item): Promise<void> {
    await this.#library.adopt(folder, item)
    this.report.added++
  }

  /** Whether the series has this state of the segmentation already, perhaps from restoring the same file before. */
  async #hasEqual(folder: string, item: Segmentation): Promise<boolean> {
    const { voxels } = await readEdited(folder, item)
    for (const other of this.#library.list('segmentation', item.seriesId)) {
      const lacksNotes = !other.notes.includes(item.notes)
      if (other.createdAt !== item.createdAt || lacksNotes || !isDeepStrictEqual(other.labels, item.labels)) continue
      const volume = await readEdited(this.#library.pathOf(other.id), other).catch(() => undefined)
      if (isDeepStrictEqual(volume?.voxels, voxels)) return true
    }
    return false
  }
}
