import { create } from 'zustand'
import { History } from '../../../core/editing/history.ts'
import { recount, type Edit, type Runs } from '../../../core/editing/stroke.ts'
import { labelCounts, type Label, type LabelVoxels } from '../../../core/volume/labels.ts'
import { withVoxels, type Volume } from '../../../core/volume/volume.ts'
import { saveEdits, type Segmentation } from '../../api/library.ts'

const RETRY_MS = 3000

/** The documents with edits that the library does not have yet. They outlive the screen that made them. */
export const useUnsaved = create<{ documents: LabelDocument[] }>(() => ({ documents: [] }))

/** A segmentation's voxels on the open series' grid, with their history and the saving of their edits. */
export class LabelDocument {
  readonly history = new History()
  /** Voxels per value. */
  readonly counts = new Uint32Array(65536)
  /** By value: those taken out of the table, for an undo to put back. */
  readonly removedLabels = new Map<number, Label>()
  readonly seriesId: string
  map: Volume<LabelVoxels>
  id: string
  /** The library's revision that these voxels have, once nothing is pending. */
  revision: number
  /** Why the last attempt to save failed. */
  failure?: string
  /** Set while edits must go to a copy that is yet to be made. */
  #makeCopy?: () => Promise<Segmentation>
  #copying?: Promise<void>
  #pending: Runs[] = []
  #saving?: Promise<void>
  #retry?: ReturnType<typeof setTimeout>

  constructor(
    { id, revision }: Segmentation,
    seriesId: string,
    map: Volume<LabelVoxels>,
    makeCopy?: () => Promise<Segmentation>,
  ) {
    this.id = id
    this.revision = revision
    this.seriesId = seriesId
    this.map = map
    this.#makeCopy = makeCopy
    this.counts.set(labelCounts(map.voxels))
  }

  get unsaved(): boolean {
    return this.#pending.length > 0
  }

  makeRoomFor(value: number): void {
    if (value > 255 && this.map.voxels instanceof Uint8Array) {
      this.map = withVoxels(this.map, new Uint16Array(this.map.voxels))
    }
  }

  /** Counts and saves an edit that the voxels already show. */
  accept(edit: Edit): void {
    recount(this.counts, edit)
    this.#pending.push(edit.redo)
    this.#announce()
    this.#saveInBackground()
  }

  /** The id that changes go to. */
  async editableId(): Promise<string> {
    await (this.#copying ??= this.#makeCopy?.()
      .then(({ id, revision }) => {
        this.id = id
        this.revision = revision
        this.#makeCopy = undefined
      })
      .finally(() => (this.#copying = undefined)))
    return this.id
  }

  /** Resolves when the library has every edit. After a failure it goes on trying by itself. */
  async save(): Promise<void> {
    while (this.unsaved) await (this.#saving ??= this.#send().finally(() => (this.#saving = undefined)))
  }

  discardUnsaved(): void {
    this.#pending = []
    this.#announce()
  }

  async #send(): Promise<void> {
    clearTimeout(this.#retry)
    try {
      const id = await this.editableId()
      const sent = [...this.#pending]
      const runs = new Uint32Array(await new Blob(sent).arrayBuffer())
      this.revision = (await saveEdits(id, runs)).revision
      this.#pending.splice(0, sent.length)
      this.failure = undefined
    } catch (error) {
      this.failure = (error as Error).message
      this.#retry = setTimeout(() => this.#saveInBackground(), RETRY_MS)
      throw error
    } finally {
      this.#announce()
    }
  }

  #saveInBackground(): void {
    // `failure` carries the error to the screen.
    this.save().catch(() => {})
  }

  #announce(): void {
    useUnsaved.setState(({ documents }) => ({
      documents: [...documents.filter((other) => other !== this), ...(this.unsaved ? [this] : [])],
    }))
  }
}

/** Resolves when the library has every edit made so far, and rejects if saving fails. */
export async function editsSaved(): Promise<void> {
  await Promise.all(useUnsaved.getState().documents.map((document) => document.save()))
}
