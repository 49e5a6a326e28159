import { spawn, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, onTestFinished, test } from 'vitest'
import { soak } from '../../../scripts/soak/rounds.ts'
import { scratchFolder } from '../../support/files.ts'
import { gatesAt } from '../../support/gates.ts'
import { ballImage, saved } from '../../support/scans.ts'
import { addCase, contentOf, digestsOf, filesWithin, serve } from '../../support/service.ts'

function overwrite(path, offset, length) {
  writeFileSync(path, readFileSync(path).fill(0x5a, offset, offset + length))
}

test('kills at random moments lose nothing', { skip: process.platform === 'win32' }, async () => {
  expect(Object.keys(await soak(8, 7))).toEqual(['import', 'edit', 'segment', 'export'])
})

test('a second instance is refused, and the first goes on', async () => {
  const { api, library } = await serve()
  const upload = await api.post('imports/uploads')
  await expect(serve(library)).rejects.toThrow('is open in another Lamina')
  await api.send(
    'PUT',
    `imports/uploads/${upload.id}?path=t1.nii`,
    readFileSync(await saved(join(scratchFolder(), 'a.nii'), ballImage())),
  )
  expect((await api.run(`imports/uploads/${upload.id}/import`)).seriesIds).toHaveLength(1)
})

test("a newer library, and a folder of the user's own, are refused untouched", async () => {
  const { api, library, stop } = await serve()
  await addCase(api)
  await stop()
  const database = new Database(join(library, 'library.sqlite'))
  database.pragma('user_version = 99')
  database.close()
  writeFileSync(join(library, 'work/theirs'), 'kept')
  const before = digestsOf(library)
  await expect(serve(library)).rejects.toThrow('newer version')
  expect(digestsOf(library)).toEqual(before)

  const own = scratchFolder()
  mkdirSync(join(own, 'work'))
  writeFileSync(join(own, 'work/thesis.txt'), 'kept')
  await expect(serve(own)).rejects.toThrow('other files')
  expect(Object.keys(digestsOf(own))).toEqual([join('work', 'thesis.txt')])
})

test('a damaged, cut or missing database is rebuilt whole', async () => {
  const { api, library, stop } = await serve()
  const { seriesId, maskId } = await addCase(api)
  await api.patch(`series/${seriesId}`, { notes: 'A note' })
  await api.patch(`segmentations/${maskId}`, { reviewed: true })
  const before = await contentOf(api)
  await stop()
  const faults = [
    (path) => overwrite(path, 0, 100),
    (path) => overwrite(path, 4096, 4096),
    (path) => overwrite(path, readFileSync(path).indexOf('A note'), 2),
    (path) => truncateSync(path, 5000),
    (path) => rmSync(path),
  ]
  for (const fault of faults) {
    const copy = join(scratchFolder(), 'library')
    cpSync(library, copy, { recursive: true })
    fault(join(copy, 'library.sqlite'))
    const reopened = await serve(copy)
    expect(await contentOf(reopened.api)).toEqual(before)
    expect(await reopened.api.get('archives/notices')).toEqual([expect.stringMatching(/library.sqlite was .* rebuilt/)])
    await reopened.stop()
  }
})

test('a damaged voxel file is named and never shown, and a backup repairs it', async () => {
  const { api, library } = await serve()
  const [one, two, three] = [await addCase(api, 'One', 1), await addCase(api, 'Two', 2), await addCase(api, 'Three', 3)]
  const { path } = await api.run('archives', { folder: scratchFolder() })
  await api.patch(`series/${one.seriesId}`, { name: 'Renamed since' })
  const before = await contentOf(api)
  overwrite(join(library, 'items', one.seriesId, 'image.nii'), 9000, 1)
  overwrite(join(library, 'items', two.maskId, 'edit-1.gz'), 12, 2)
  rmSync(join(library, 'items', three.seriesId), { recursive: true })

  await expect(api.bytes(`series/${one.seriesId}/voxels`)).rejects.toThrow('series “Renamed since” are damaged')
  await expect(api.bytes(`segmentations/${two.maskId}/voxels`)).rejects.toThrow('segmentation “Drawn” are damaged')
  await expect(api.run('brain/segment', { seriesId: one.seriesId, runs: [{}] })).rejects.toThrow('damaged')
  expect((await api.run('archives/check')).problems).toHaveLength(3)
  expect(await api.run('archives/restore', { path })).toMatchObject({ added: 0, repaired: 3, present: 3 })
  expect(await contentOf(api)).toEqual(before)
  expect(await api.get('archives/notices')).toEqual([])
})

test('a lost edit file is noticed', async () => {
  const { api, library } = await serve()
  const { maskId } = await addCase(api)
  await api.post(`segmentations/${maskId}/edits`, Uint32Array.of(0, 5, 1))
  rmSync(join(library, 'items', maskId, 'edit-1.gz'))
  await expect(api.bytes(`segmentations/${maskId}/voxels`)).rejects.toThrow('damaged')
})

/** A small disk that only this test sees. `wrapper` runs a command where it is mounted; `outside` reaches its files. */
async function privateDisk(context, kilobytes) {
  const folder = scratchFolder()
  const mount = ['sh', '-c', `mount -t tmpfs -o size=${kilobytes}k tmpfs "$0" && echo && read _`, folder]
  const allowed = spawnSync('unshare', ['-rm', ...mount], { input: '\n' }).status === 0
  context.skip(!allowed, 'needs Linux user namespaces, to mount a disk of its own')
  const holder = spawn('unshare', ['-rm', ...mount])
  onTestFinished(() => void holder.kill())
  await once(holder.stdout, 'data')
  const wrapper = ['nsenter', '-U', '-m', '--preserve-credentials', '-t', String(holder.pid)]
  const run = (...command) => expect(spawnSync(wrapper[0], [...wrapper.slice(1), ...command]).status).toBe(0)
  return { folder, wrapper, run, outside: `/proc/${holder.pid}/root${folder}` }
}

describe('on a real small disk', () => {
  test('when it is full, every write fails with a message, and all goes on once there is room', async (context) => {
    const disk = await privateDisk(context, 3000)
    const library = join(disk.folder, 'library')
    const first = await serve(library, disk.wrapper)
    const { seriesId, maskId } = await addCase(first.api)
    const before = await contentOf(first.api)
    const path = await saved(join(scratchFolder(), 'b.nii'), ballImage(9))
    expect(() => writeFileSync(join(disk.outside, 'filler'), randomBytes(4 << 20))).toThrow('ENOSPC')

    const writes = [
      (api) => api.post(`segmentations/${maskId}/edits`, Uint32Array.of(0, 5, 1)),
      (api) => api.patch(`series/${seriesId}`, { notes: 'A note' }),
      (api) => api.post(`segmentations/${maskId}/copy`),
      (api) => api.run('imports', { paths: [path] }),
      (api) => api.run('exports', { segmentationId: maskId, format: 'nifti', folder: disk.folder, name: 'mask' }),
      (api) => api.run('archives', { folder: disk.folder }),
    ]
    for (const write of writes) await expect(write(first.api)).rejects.toThrow('no space left')
    expect(readdirSync(disk.outside).sort()).toEqual(['filler', 'library'])
    await first.stop('SIGKILL')
    const { api } = await serve(library, disk.wrapper)
    expect(await contentOf(api)).toEqual(before)
    rmSync(join(disk.outside, 'filler'))
    for (const write of writes) await write(api)
    expect((await api.run('archives/check')).problems).toEqual([])
  })

  test('when it is full, deleting a patient still makes room', async (context) => {
    const disk = await privateDisk(context, 3000)
    const { api } = await serve(join(disk.folder, 'library'), disk.wrapper)
    const { seriesId } = await addCase(api)
    expect(() => writeFileSync(join(disk.outside, 'filler'), randomBytes(4 << 20))).toThrow('ENOSPC')
    const { deletionId } = await api.post('deletions', { ids: [seriesId] })
    await api.post(`deletions/${deletionId}/finish`)
    expect(readdirSync(join(disk.outside, 'library/items'))).toEqual([])
  })

  test('when it is read-only, an export and a library on it are refused by name', async (context) => {
    const disk = await privateDisk(context, 3000)
    await (await serve(join(disk.folder, 'library'), disk.wrapper)).stop()
    disk.run('mount', '-o', 'remount,bind,ro', disk.folder)
    await expect(serve(join(disk.folder, 'library'), disk.wrapper)).rejects.toThrow(/library.*read-?only/)
    const { api } = await serve(undefined, disk.wrapper)
    const request = { segmentationId: (await addCase(api)).maskId, format: 'nifti', folder: disk.folder, name: 'mask' }
    await expect(api.run('exports', request)).rejects.toThrow(/read-only file system/)
    await expect(api.run('archives', request)).rejects.toThrow(`${disk.folder}: read-only file system`)
  })

  test('when it vanishes during an import, what was read is whole and the rest is listed', async (context) => {
    const disk = await privateDisk(context, 3000)
    for (let seed = 0; seed < 5; seed++) await saved(join(disk.outside, `scan${seed}.nii`), ballImage(seed))
    const [gate] = gatesAt(join(disk.folder, 'scan2.nii'))
    const { api, library } = await serve(undefined, disk.wrapper)
    const { jobId } = await api.post('imports', { paths: [disk.folder] })
    // Every file is first opened to be listed.
    await gate.reached(() => filesWithin(library).some((path) => path.endsWith('image.nii')))
    disk.run('umount', '--lazy', disk.folder)
    gate.open()
    await api.until(jobId)
    const { seriesIds, skipped } = (await api.get(`jobs/${jobId}/result`)).result
    expect([seriesIds.length, skipped.length]).toEqual([2, 3])
    expect(skipped[0].reason).toMatch(/no such file/)
    expect(await api.run('archives/check')).toEqual({ checked: seriesIds.length, problems: [] })
  })
})
