import { scaling } from '../../src/core/volume/affine.ts'
import { volumeOf } from '../support/volumes.ts'
import { expect, test } from './support/app.ts'
import {
  button,
  centreOf,
  drag,
  expectCount,
  labelRow,
  like,
  makeSaving,
  openVolumes,
  shown,
  stage,
  startBlank,
  stored,
  type,
} from './support/workspace.ts'

/** The middle of the axial view is the centre of voxel (20, 20, 10). The image is bright from column 20 on. */
const GRID = { dimensions: [41, 41, 21], voxelToLps: scaling([1, 1, 2]) }
const image = volumeOf(GRID, Float32Array, ([i]) => (i < 20 ? 100.5 : 900.5))
const RED = like('#e6553f')

/** Opens the image, and gives ways to use the mouse at columns and rows of its axial view. */
async function open(app, masks = {}) {
  const seriesId = await openVolumes(app, { image, ...masks })
  const view = stage(app.page, 'Axial')
  const { width, height } = await view.boundingBox()
  const [centre, step] = [await centreOf(view), (0.96 * Math.min(width, height)) / 41]
  const stroke = (...points) =>
    drag(
      app.page,
      centre,
      points.map(([i, j]) => [(i - 20) * step, (j - 20) * step]),
    )
  return { page: app.page, view, seriesId, stroke, voxels: (options) => stored(app, seriesId, options) }
}

const slicesOf = (voxels) => [...new Set(voxels.map(([, , k]) => k))]

test('brush, eraser and threshold brush, in 2D and 3D', async ({ app }) => {
  const { page, view, stroke, voxels } = await open(app)
  await startBlank(page)
  await type(page, 'Brush diameter', 3.2)
  await stroke([10, 10], [30, 10])
  // A band of 3 rows over 21 columns, and 3 voxels beyond each end.
  expect(await voxels()).toHaveLength(69)
  expect(slicesOf(await voxels())).toEqual([10])
  await expect(labelRow(page, 'Label 1')).toContainText('0.138 ml')
  await shown(view, RED)
  await app.expectAccessible()

  await page.keyboard.press('e')
  await stroke([20, 5], [20, 15])
  expect(await voxels()).toHaveLength(60)

  await page.keyboard.press('t')
  await type(page, 'Lowest value', 500)
  await stroke([10, 30], [30, 30])
  expect((await voxels()).filter(([, j]) => j > 20).map(([i]) => i >= 20)).toEqual(Array(36).fill(true))
  await app.expectAccessible()

  await page.keyboard.press('b')
  await page.keyboard.press('d')
  await type(page, 'Brush diameter', 9)
  await stroke([20, 20])
  expect(slicesOf(await voxels())).toEqual([8, 9, 10, 11, 12])
  await shown(stage(page, 'Sagittal'), RED)
})

test('polygon, fill, fill between slices, grow, shrink, smooth and islands', async ({ app }) => {
  const { page, stroke, voxels } = await open(app)
  const expectVoxels = (count) => expect.poll(async () => (await voxels()).length).toBe(count)
  await startBlank(page)
  await page.keyboard.press('p')
  const square = [
    [9.5, 9.5],
    [19.5, 9.5],
    [19.5, 19.5],
    [9.5, 19.5],
  ]
  for (const corner of square) await stroke(corner)
  await page.keyboard.press('Enter')
  await expectVoxels(100)

  for (let slice = 0; slice < 4; slice++) await page.keyboard.press('ArrowDown')
  await page.keyboard.press('b')
  await type(page, 'Brush diameter', 0.5)
  await stroke([10, 10], [19, 10], [19, 19], [10, 19], [10, 10])
  await expectVoxels(136)
  await page.keyboard.press('f')
  await stroke([15, 15])
  await expectVoxels(200)

  await button(page, 'Shape').click()
  await app.expectAccessible()
  await button(page, 'Fill between slices (Axial)').click()
  await expectVoxels(500)
  // One millimetre reaches the neighbours within a slice, and not those in the next.
  await button(page, 'Grow').click()
  await expectVoxels(700)
  await button(page, 'Shrink').click()
  await expectVoxels(500)
  await button(page, 'Smooth').click()
  await expect.poll(async () => (await voxels()).length).toBeLessThan(500)
  await page.keyboard.press('Control+z')
  await page.keyboard.press('Escape')
  await expect(button(page, 'Grow')).toBeHidden()

  await page.keyboard.press('p')
  await stroke([29.5, 29.5], [33.5, 29.5], [33.5, 32.5], [29.5, 32.5])
  await expectVoxels(512)
  await page.keyboard.press('k')
  await stroke([15, 15])
  await expectVoxels(12)
  await page.keyboard.press('Control+z')
  await button(page, 'Shape').click()
  await button(page, 'Keep largest island').click()
  await expectVoxels(500)
})

test('labels are added, renamed, recoloured, locked, hidden and picked', async ({ app }) => {
  const { page, view, stroke, voxels, seriesId } = await open(app)
  await startBlank(page)
  await type(page, 'Brush diameter', 0.5)
  await stroke([10, 10], [19, 10])
  await button(page, 'Add label').click()
  await labelRow(page, 'Label 2').getByText('Label 2').dblclick()
  await type(page, 'Name of the label', '<b>Cyst</b>')
  await button(page, 'Colour of <b>Cyst</b>').click()
  await app.expectAccessible()
  await button(page, '#c867d8').click()
  await page.keyboard.press('Escape')

  await button(page, 'Lock Label 1').click()
  await stroke([15, 10], [24, 10])
  await shown(view, like('#c867d8'))
  expect([(await voxels()).length, (await voxels({ label: 2 })).length]).toEqual([10, 5])
  await button(page, 'Lock Label 1').click()
  await button(page, 'Hide Label 1').click()
  await stroke([15, 10], [24, 10])
  expect(await voxels()).toHaveLength(10)
  await button(page, 'Hide Label 1').click()
  await stroke([15, 10], [24, 10])
  expect(await voxels()).toHaveLength(5)

  await page.keyboard.down('Alt')
  await stroke([11, 10])
  await page.keyboard.up('Alt')
  await expect(button(page, 'Drawing with Label 1')).toBeVisible()
  const [{ labels }] = await app.api.get(`segmentations/of-series/${seriesId}`)
  expect(labels[1]).toEqual({ value: 2, name: '<b>Cyst</b>', colour: '#c867d8' })

  const table = async () => (await app.api.get(`segmentations/of-series/${seriesId}`))[0].labels
  await button(page, 'Remove Label 1').click()
  await expect.poll(table).toEqual([labels[1]])
  expect(await voxels()).toHaveLength(0)
  await page.keyboard.press('Control+z')
  await expect.poll(table).toEqual(labels)
  expect(await voxels()).toHaveLength(5)
})

test('55 strokes are undone and redone', async ({ app }) => {
  const { page, view, stroke, voxels } = await open(app)
  await startBlank(page)
  await type(page, 'Brush diameter', 0.5)
  for (let dab = 0; dab < 55; dab++) await stroke([5 + (dab % 30), 10 + Math.floor(dab / 30)])
  const all = await voxels()
  expect(all).toHaveLength(55)
  for (let step = 0; step < 55; step++) await page.keyboard.press('Control+z')
  await expect(button(page, 'Undo')).toBeDisabled()
  await page.mouse.move(0, 0)
  await expectCount(view, RED).toBe(0)
  expect(await voxels()).toEqual([])
  for (let step = 0; step < 55; step++) await page.keyboard.press('Control+y')
  expect(await voxels()).toEqual(all)
})

test('edits of an imported mask go to a copy, and outlive a crash', async ({ app }) => {
  const labels = volumeOf(GRID, Uint8Array, ([i, j, k]) => Number(i < 5 && j < 5 && k === 10))
  const { page, stroke, voxels, seriesId } = await open(app, { labels })
  await expect(labelRow(page, 'Label 1')).toContainText('0.050 ml')
  await page.keyboard.press('b')
  await type(page, 'Brush diameter', 0.5)
  await stroke([10, 10], [19, 10])
  await stroke([10, 12], [19, 12])
  await expect(page.getByRole('button', { name: /^labels \(copy\)/ })).toHaveAttribute('aria-pressed', 'true')
  await expect(page.getByText('All edits saved')).toBeVisible()
  await app.restart('SIGKILL')
  expect([(await voxels({ at: 0 })).length, (await voxels({ at: 1 })).length]).toEqual([25, 45])
  await app.page.evaluate((id) => (location.hash = `series/${id}`), seriesId)
  await expect(labelRow(app.page, 'Label 1')).toContainText('0.090 ml')
})

test('a failed save is shown at once, and the edits are saved when it works again', async ({ app }) => {
  const { page, stroke, voxels, seriesId } = await open(app)
  await startBlank(page)
  await type(page, 'Brush diameter', 0.5)
  await makeSaving(page, 'fail')
  await stroke([10, 10], [19, 10])
  await expect(page.getByRole('alert').filter({ hasText: 'not saved' })).toContainText('The disk is full')
  await stroke([10, 12], [19, 12])
  expect(await voxels()).toEqual([])

  await button(page, 'Library').click()
  await expect(page.getByRole('application')).toHaveCount(0)
  await page.evaluate((id) => (location.hash = `series/${id}`), seriesId)
  await expect(labelRow(page, 'Label 1')).toContainText('0.040 ml')
  await makeSaving(page, 'work')
  await expect(page.getByText(/not saved/i)).toHaveCount(0)
  expect(await voxels()).toHaveLength(20)
})
