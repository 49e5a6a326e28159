import assert from 'node:assert/strict'
import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { BRAIN_LABELS } from '../../src/core/volume/label-tables.ts'
import { withVoxels } from '../../src/core/volume/volume.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { readScan } from '../../src/formats/read.ts'
import type { Segmentation, Series } from '../../src/library/records.ts'
import type { Api } from '../served.ts'

const HEAD = syntheticHead([2.5, 2.6, 3], ['t1']).images.t1
const COUNT = HEAD.voxels.length
const MOST_KEPT = 4

/** Works on a library, remembers what the app acknowledged, and holds it to that. */
export class User {
  readonly #random: () => number
  readonly #inbox: string
  readonly #outbox: string
  /** Checksums of every scan that was ever offered. */
  readonly #offered = new Set<number>()
  /** The checksum of each acknowledged series and automatic result; a result's is learnt when it is first read. */
  readonly #acknowledged = new Map<string, number | undefined>()
  readonly #deleted = new Set<string>()
  readonly #exported = new Set<string>()
  #seriesId = ''
  #maskId = ''
  #mask = new Uint8Array(COUNT)
  /** The mask with the stroke that was under way. */
  #maskIfSaved = this.#mask

  constructor(folder: string, random: () => number) {
    this.#random = random
    this.#inbox = join(folder, 'inbox')
    this.#outbox = join(folder, 'outbox')
    for (const each of [this.#inbox, this.#outbox]) mkdirSync(each)
  }

  async begin(api: Api): Promise<void> {
    await this.import(api)
    ;[this.#seriesId] = this.#acknowledged.keys()
    this.#maskId = (
      await api.post('segmentations', { seriesId: this.#seriesId, name: 'Soak', labels: BRAIN_LABELS })
    ).id
  }

  async import(api: Api): Promise<void> {
    // Fresh noise makes it a scan that the library does not have yet.
    const voxels = HEAD.voxels.map((value) => value + 3 * this.#random())
    const path = join(this.#inbox, 'scan.nii')
    await writeNifti(path, withVoxels(HEAD, voxels))
    this.#offered.add(crc32(voxels))
    const { seriesIds } = await api.run('imports', { paths: [path] })
    this.#acknowledged.set(seriesIds[0], crc32(voxels))
  }

  async edit(api: Api): Promise<void> {
    const below = (limit: number): number => Math.floor(this.#random() * limit)
    const runs = Array.from({ length: 1 + below(50) }, () => [below(COUNT - 300), 1 + below(300), below(4)])
    this.#maskIfSaved = this.#mask.slice()
    for (const [offset, length, label] of runs) this.#maskIfSaved.fill(label, offset, offset + length)
    await api.post(`segmentations/${this.#maskId}/edits`, new Uint32Array(runs.flat()))
    this.#mask = this.#maskIfSaved
  }

  async segment(api: Api): Promise<void> {
    const [{ id }] = await api.run('brain/segment', { seriesId: this.#seriesId, runs: [{}] })
    this.#acknowledged.set(id, undefined)
  }

  async export(api: Api): Promise<void> {
    const target = { format: 'nifti', folder: this.#outbox, name: `mask ${this.#random()}` }
    this.#exported.add((await api.run('exports', { segmentationId: this.#maskId, ...target })).path)
  }

  /** Throws at the first thing that is lost, changed or half done. */
  async verify(api: Api): Promise<void> {
    assert.deepEqual(await api.get('archives/notices'), [])
    const series: Series[] = await api.get('series')
    const segmentations: Segmentation[] = await api.get(`segmentations/of-series/${this.#seriesId}`)
    const found = new Map<string, number>()
    for (const { id } of series) found.set(id, crc32(await api.bytes(`series/${id}/voxels`)))
    for (const [id, checksum] of found)
      assert(this.#offered.has(checksum), `series ${id} is not a scan that was offered`)
    for (const { id } of segmentations) found.set(id, crc32(await api.bytes(`segmentations/${id}/voxels`)))
    for (const [id, checksum] of this.#acknowledged) {
      assert(found.has(id), `${id} was acknowledged, and is gone`)
      assert.equal(found.get(id), checksum ?? found.get(id), `${id} has changed`)
    }
    const results = segmentations.filter(({ origin }) => origin === 'automatic')
    assert(new Set(results.map(({ id }) => found.get(id))).size <= 1, 'two results of one scan differ')
    for (const id of this.#deleted) assert(!found.has(id), `${id} was deleted, and is back`)

    if (found.get(this.#maskId) === crc32(this.#maskIfSaved)) this.#mask = this.#maskIfSaved
    assert.equal(found.get(this.#maskId), crc32(this.#mask), 'an acknowledged stroke is lost')
    this.#maskIfSaved = this.#mask
    await this.#verifyExports()
    await this.#thinOut(api, [...series.slice(1, -MOST_KEPT), ...results.slice(0, -MOST_KEPT)])
  }

  async #verifyExports(): Promise<void> {
    const visible = readdirSync(this.#outbox).filter((name) => !name.startsWith('.'))
    for (const path of visible.map((name) => join(this.#outbox, name))) {
      assert.equal(crc32((await readScan({ path })).volume.voxels), crc32(this.#mask), `${path} is not the mask`)
      this.#exported.delete(path)
      rmSync(path)
    }
    assert.deepEqual([...this.#exported], [], 'an acknowledged export is gone')
  }

  /** Keeps the rounds short, and has the next kill fall on a deletion that is not yet final. */
  async #thinOut(api: Api, items: { id: string }[]): Promise<void> {
    await api.post('deletions', { ids: items.map(({ id }) => id) })
    for (const { id } of items) {
      this.#acknowledged.delete(id)
      this.#deleted.add(id)
    }
  }
}
