import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../support/files.ts'
import { ballImage, ballMask, saved } from '../../support/scans.ts'
import { addCase, contentOf, serve } from '../../support/service.ts'

const FIXTURES = join(import.meta.dirname, '../../fixtures/library')

function altered(path, sql) {
  const copy = join(scratchFolder(), 'altered.lamina')
  cpSync(path, copy)
  new Database(copy).exec(sql).close()
  return copy
}

test('a backup restores a library whole, and never replaces an earlier backup', async () => {
  const source = await serve()
  await addCase(source.api, 'One', 1)
  await source.api.patch(`segmentations/${(await addCase(source.api, 'Two', 2)).maskId}`, {
    reviewed: true,
    notes: 'Good',
  })
  const folder = scratchFolder()
  const { path } = await source.api.run('archives', { folder })
  await source.api.run('archives', { folder })
  expect(readdirSync(folder)).toHaveLength(2)
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o077).toBe(0)
  const { api } = await serve()
  expect(await api.run('archives/restore', { path })).toMatchObject({ added: 4, problems: [] })
  expect(await contentOf(api)).toEqual(await contentOf(source.api))
})

test('a study file holds one study, and work done on both workstations is kept side by side', async () => {
  const [home, away] = [await serve(), await serve()]
  const { seriesId, maskId } = await addCase(home.api, 'Sent')
  await addCase(home.api, 'Quixotic', 1)
  const send = async (from, to, id) => {
    const { path } = await from.api.run('archives', { folder: scratchFolder(), seriesIds: [id] })
    return to.api.run('archives/restore', { path })
  }
  await send(home, away, seriesId)
  expect(Object.keys(await contentOf(away.api))).toEqual([seriesId, maskId])

  await home.api.post(`segmentations/${maskId}/edits`, Uint32Array.of(0, 5, 1))
  await away.api.post(`segmentations/${maskId}/edits`, Uint32Array.of(9, 5, 3))
  const [ours, theirs] = [(await contentOf(home.api))[maskId], (await contentOf(away.api))[maskId]]
  expect(await send(away, home, seriesId)).toMatchObject({ added: 1, present: 1 })
  expect(await send(away, home, seriesId)).toMatchObject({ added: 0, present: 2 })
  const masks = Object.values(await contentOf(home.api)).filter((item) => item.seriesId === seriesId)
  expect(masks.map(({ voxels }) => voxels)).toEqual([ours.voxels, theirs.voxels])
})

/** A library with one mask on three contrasts, and a backup of it in which the mask has `notes`. */
async function backedUpSharedMask(notes) {
  const { api, library } = await serve()
  const folder = scratchFolder()
  for (const [seed, name] of ['t1', 't2', 'pd'].entries()) await saved(join(folder, `${name}.nii`), ballImage(seed))
  await saved(join(folder, 'labels.nii'), ballMask())
  const { seriesIds } = await api.run('imports', { paths: [folder] })
  const masks = async () => (await Promise.all(seriesIds.map((id) => api.get(`segmentations/of-series/${id}`)))).flat()
  const [first, second, third] = await masks()
  await api.patch(`segmentations/${first.id}`, { notes })
  const { path } = await api.run('archives', { folder: scratchFolder() })
  const { deletionId } = await api.post('deletions', { ids: [third.seriesId] })
  await api.post(`deletions/${deletionId}/finish`)
  return { api, library, masks, first, second, restore: () => api.run('archives/restore', { path }) }
}

test('a shared mask that comes back with other notes is a mask of its own, on every contrast', async () => {
  const { api, masks, first, restore } = await backedUpSharedMask('Theirs')
  await api.patch(`segmentations/${first.id}`, { notes: 'Ours' })
  await restore()
  expect(await restore()).toMatchObject({ added: 0 })
  const theirs = (await masks()).filter(({ notes }) => notes === 'Theirs')
  expect(theirs).toMatchObject(Array(3).fill({ name: 'labels (from file)' }))
  await api.post('deletions', { ids: [theirs[0].id] })
  expect(await masks()).toMatchObject(Array(2).fill({ name: 'labels', notes: 'Ours' }))
})

test('a shared mask that is restored or repaired on one contrast has what was since written of it', async () => {
  const { api, library, masks, first, second, restore } = await backedUpSharedMask('')
  const written = { name: 'Manual', notes: 'Checked twice', reviewed: true }
  await api.patch(`segmentations/${first.id}`, written)
  writeFileSync(join(library, 'items', second.id, 'labels.nii.gz'), 'damaged')
  expect(await restore()).toMatchObject({ repairedIds: [second.id] })
  expect(await masks()).toMatchObject(Array(3).fill({ ...written, sharedId: first.sharedId }))
})

test('a file that is newer, foreign, cut short or damaged is named, and what is sound in it is restored', async () => {
  const source = await serve()
  await addCase(source.api, 'One', 1)
  await addCase(source.api, 'Two', 2)
  const { path } = await source.api.run('archives', { folder: scratchFolder() })
  const { api, library } = await serve()
  const restore = (path) => api.run('archives/restore', { path })
  await expect(restore(altered(path, 'PRAGMA user_version = 99'))).rejects.toThrow('newer version')
  const cut = join(scratchFolder(), 'cut.lamina')
  for (const content of ['text', readFileSync(path).subarray(0, 9000)]) {
    writeFileSync(cut, content)
    await expect(restore(cut)).rejects.toThrow(`${cut}: is not a backup`)
  }
  expect(await api.get('series')).toEqual([])

  const escaping = altered(path, `UPDATE parts SET file = '../../../../escaped' WHERE item = 0 AND file = 'image.nii'`)
  expect(await restore(escaping)).toMatchObject({
    added: 2,
    problems: ['Item 1 is damaged.', expect.stringMatching('no scan')],
  })
  expect(readdirSync(library)).not.toContain('escaped')
})

test.for(readdirSync(FIXTURES))('the library and the backup of %s open whole', async (format) => {
  const expected = JSON.parse(readFileSync(join(FIXTURES, format, 'expected.json'), 'utf8'))
  const library = join(scratchFolder(), 'library')
  cpSync(join(FIXTURES, format, 'library'), library, { recursive: true })
  const [opened, restored] = [await serve(library), await serve()]
  await restored.api.run('archives/restore', { path: join(FIXTURES, format, 'backup.lamina') })
  for (const { api } of [opened, restored]) {
    expect(await contentOf(api)).toMatchObject(expected.content)
    expect(await api.get('models?workflow=lesion')).toMatchObject(expected.models)
    expect(await api.get('archives/notices')).toEqual([])
    expect((await api.run('archives/check')).problems).toEqual([])
  }
})
