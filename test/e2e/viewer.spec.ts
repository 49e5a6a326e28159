import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encode } from 'fast-png'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { compose, rotation, scaling, transformVector } from '../../src/core/volume/affine.ts'
import { resampleNearest } from '../../src/core/volume/resample.ts'
import { dot, normalise, subtract } from '../../src/core/volume/vector.ts'
import { spacingMm } from '../../src/core/volume/volume.ts'
import { ballImage, ballMask, saved, SMALL_GRID } from '../support/scans.ts'
import { volumeOf } from '../support/volumes.ts'
import { expect, realScan, test } from './support/app.ts'
import {
  button,
  centreOf,
  drag,
  expectCount,
  labelRow,
  like,
  openVolumes,
  pixels,
  plainDisplay,
  reddish,
  shown,
  stage,
  startBlank,
  stored,
  type,
  white,
} from './support/workspace.ts'

const RED = '#e6553f'
const GREY = like('#404040')
/** Right and down on screen, in LPS. */
// prettier-ignore
const HANGING = { Axial: [[1, 0, 0], [0, 1, 0]], Sagittal: [[0, 1, 0], [0, 0, -1]], Coronal: [[1, 0, 0], [0, 0, -1]] }
// prettier-ignore
const GRIDS = {
  'an oblique': { dimensions: [21, 15, 9], voxelToLps: compose(rotation([0.3, -0.2, 0.35]), scaling([0.7, 1.1, 2.5], [-9, 14, 33])) },
  'a left-handed sagittal': { dimensions: [21, 15, 9], voxelToLps: { axes: [[0, -0.7, 0], [0, 0, 0.8], [3, 0, 0]], origin: [5, 40, -7] } },
  'a single-slice': { dimensions: [21, 1, 9], voxelToLps: scaling([-0.7, 4, 1.3], [9, 2, 3]) },
}

async function setWindow(page, width, level) {
  await type(page, 'Window width', width)
  await type(page, 'Window level', level)
}

const letters = (view) => view.locator('[data-edge]').allTextContents()

for (const [kind, grid] of Object.entries(GRIDS)) {
  test(`a voxel of ${kind} grid is shown, and edited, exactly where it is`, async ({ app }) => {
    const { page } = app
    const flat = grid.dimensions[1] === 1
    const marker = flat ? [15, 0, 2] : [15, 4, 2]
    const image = volumeOf(grid, Float32Array, (at) => (String(at) === String(marker) ? 1000.5 : 250.5))
    const seriesId = await openVolumes(app, { image })
    await setWindow(page, 1000, 500)
    const titles = flat ? ['Coronal'] : Object.keys(HANGING)
    const axisAlong = (direction) =>
      [0, 1, 2].find((axis) => Math.abs(dot(normalise(grid.voxelToLps.axes[axis]), direction)) > 0.8)
    await expect(page.getByRole('application', { name: /view/ })).toHaveCount(titles.length)

    const places = {}
    for (const title of titles) {
      const view = stage(page, title)
      const axes = HANGING[title].map(axisAlong)
      const normal = 3 - axes[0] - axes[1]
      await view.hover()
      for (let at = grid.dimensions[normal] >> 1; at !== marker[normal]; at += Math.sign(marker[normal] - at)) {
        await page.mouse.wheel(0, 100 * Math.sign(marker[normal] - at))
      }
      const [spot, slice] = [await shown(view, white), await pixels(view.locator('canvas'), GREY)]
      const centre = await centreOf(view)
      const { width, height } = await view.boundingBox()
      const sizeMm = axes.map((axis) => grid.dimensions[axis] * spacingMm(grid)[axis])
      const pixelsPerMm = 0.96 * Math.min(width / sizeMm[0], height / sizeMm[1])
      const fromMiddle = transformVector(
        grid.voxelToLps,
        subtract(
          marker,
          grid.dimensions.map((length) => (length - 1) / 2),
        ),
      )
      expect(slice.count).toBeGreaterThan(0.9 * sizeMm[0] * sizeMm[1] * pixelsPerMm ** 2)
      axes.forEach((axis, side) => {
        const direction = normalise(grid.voxelToLps.axes[axis])
        const expectedMm = dot(fromMiddle, direction) * Math.sign(dot(direction, HANGING[title][side]))
        expect(Math.abs(spot['xy'[side]] - centre['xy'[side]] - expectedMm * pixelsPerMm)).toBeLessThan(1.6)
        expect(Math.abs([spot.width, spot.height][side] - spacingMm(grid)[axis] * pixelsPerMm)).toBeLessThan(1.6)
      })
      places[title] = spot
    }

    await startBlank(page)
    await type(page, 'Brush diameter', 0.2)
    for (const title of titles) {
      const { left, top, right, bottom } = places[title]
      for (const [x, y] of [
        [left + 1.5, top + 1.5],
        [right - 1.5, bottom - 1.5],
      ])
        await page.mouse.click(x, y)
      expect(await stored(app, seriesId)).toEqual([marker])
      await page.mouse.move(0, 0)
      for (const other of titles) {
        const outline = await shown(stage(page, other), like(RED))
        for (const edge of ['left', 'top', 'right', 'bottom']) expect(outline[edge]).toBe(places[other][edge])
      }
      await page.keyboard.press('Control+z')
    }
  })
}

test('the sagittal DESS series has its proportions and letters', async ({ app }) => {
  const { page } = app
  await app.open(realScan('knee/dicom/pykneer_dess_echo1'))
  await plainDisplay(page)
  await expect(page.getByRole('application').first()).toHaveAccessibleName(/^Sagittal/)
  expect(await letters(stage(page, 'Sagittal'))).toEqual(['A', 'P', 'S', 'I'])
  expect(await letters(stage(page, 'Axial'))).toEqual(['R', 'L', 'A', 'P'])
  expect(await letters(stage(page, 'Coronal'))).toEqual(['R', 'L', 'S', 'I'])
  await expectCount(stage(page, 'Sagittal'), (red) => red > 60).toBeGreaterThan(10_000)
  // With every voxel white, the pictures show the field of view: 160 mm square, and 80 slices of 1.5 mm.
  await setWindow(page, 2, -10)
  for (const [title, ratio] of Object.entries({ Sagittal: 1, Axial: 0.75, Coronal: 0.75 })) {
    await expectCount(stage(page, title), white).toBeGreaterThan(50_000)
    const { width, height } = await pixels(stage(page, title), white)
    expect(width / height).toBeCloseTo(ratio, 1)
  }
})

test('crosshairs, ruler, scale bar, zoom and pan agree on the millimetre, and the window is remembered', async ({
  app,
}) => {
  const { page } = app
  const inBlock = ([i, j]) => i >= 5 && i < 25 && j >= 10 && j < 15
  const image = volumeOf(SMALL_GRID, Float32Array, (at) => (String(at) === '0,0,0' ? NaN : inBlock(at) ? 0.875 : 0.125))
  const seriesId = await openVolumes(app, { image })
  await setWindow(page, 0.5, 0.25)
  const axial = stage(page, 'Axial')
  const block = await shown(axial, white)
  await page.mouse.click(block.left + 3, block.top + 3)
  await expect(page.getByTestId('readout')).toHaveText(/Value 0.875Voxel 6, 11, 11LPS -15.0, 26.0, 58.0 mm/)
  await expect(page.getByRole('slider', { name: 'Sagittal slice' })).toHaveAttribute('aria-valuenow', '6')
  await page.keyboard.press('ArrowDown')
  await expect(page.getByRole('slider', { name: 'Axial slice' })).toHaveAttribute('aria-valuenow', '12')

  const bar = axial.getByTestId('scale-bar')
  expect((await bar.boundingBox()).width / Number.parseFloat(await bar.textContent())).toBeCloseTo(block.width / 20, 0)
  await page.keyboard.press('m')
  await drag(page, block, [
    [-block.width / 2, 30],
    [block.width / 2, 30],
  ])
  await expect(axial.locator('text')).toHaveText(/^(19\.9|20\.[01]) mm$/)
  await app.expectAccessible()
  await page.keyboard.press('Delete')
  await expect(axial.locator('text')).toHaveCount(0)

  await drag(
    page,
    block,
    [
      [0, 0],
      [40, 25],
    ],
    { button: 'middle' },
  )
  await expect.poll(() => pixels(axial, white)).toMatchObject({ x: block.x + 40, y: block.y + 25 })
  await page.keyboard.down('Control')
  await page.mouse.wheel(0, -400)
  await page.keyboard.up('Control')
  await expect.poll(async () => (await pixels(axial, white)).width / block.width).toBeCloseTo(2, 1)
  expect(Math.abs((await pixels(axial, white)).x - block.x - 40)).toBeLessThan(2)
  await page.keyboard.press('r')
  await expect.poll(() => pixels(axial, white)).toEqual(block)

  await drag(
    page,
    block,
    [
      [0, 0],
      [200, 100],
    ],
    { button: 'right' },
  )
  await expect
    .poll(async () => (await app.api.get(`series/${seriesId}`)).window)
    .toEqual({ lower: -0.125, upper: 0.875 })
  await app.restart()
  await app.page.evaluate((id) => (location.hash = `series/${id}`), seriesId)
  await expect(app.page.getByLabel('Window level')).toHaveValue('0.375')
  await expectCount(stage(app.page, 'Axial'), GREY).toBeGreaterThan(10_000)
})

test('labels show with their volumes, filled or outlined, and in 3D on the right side of the patient', async ({
  app,
}) => {
  const { page } = app
  const mask = ballMask()
  // A small second label lies to the patient's left of the ball.
  const labels = volumeOf(SMALL_GRID, Uint8Array, ([i, j, k]) =>
    i > 32 && i < 38 && j > 15 && j < 21 && k > 7 && k < 12 ? 2 : mask.voxels[i + 40 * (j + 36 * k)],
  )
  await openVolumes(app, { image: ballImage(), labels })
  await expect(labelRow(page, 'Label 2')).toContainText('0.300 ml')
  const [axial, solid] = [stage(page, 'Axial'), stage(page, '3D')]
  const greenish = (red, green, blue) => green > red + 25 && green > blue + 25
  const [ball, block] = [await shown(solid, reddish), await shown(solid, greenish)]
  expect(block.left).toBeGreaterThan(ball.right)
  expect(await letters(solid)).toEqual(['R', 'L', 'S', 'I'])
  await page.mouse.dblclick(block.x, block.y)
  await expect(page.getByRole('slider', { name: 'Sagittal slice' })).toHaveAttribute('aria-valuenow', /^3[5-7]$/)
  await drag(page, await centreOf(solid), [
    [-157, 0],
    [157, 0],
  ])
  await expect.poll(async () => (await pixels(solid, greenish)).right).toBeLessThan(ball.x)
  expect(await letters(solid)).toEqual(['L', 'R', 'S', 'I'])
  await app.expectAccessible()

  const filled = (await shown(axial, reddish)).count
  await page.getByRole('checkbox', { name: 'Fill' }).uncheck()
  await expectCount(axial, reddish).toBeLessThan(filled / 10)
  await expectCount(axial, like(RED)).toBeGreaterThan(100)
  await button(page, 'Hide Label 1').click()
  for (const view of [axial, solid]) await expectCount(view, reddish).toBe(0)
  await shown(axial, greenish)
})

test('a stored map shows as a heat map, with its scale and its value under the pointer', async ({ app }) => {
  const { page } = app
  const seriesId = await openVolumes(app, { image: syntheticHead([3, 3, 3], ['t1']).images.t1 })
  await app.api.run('brain/segment', { seriesId, maps: ['probabilities', 'bias'], runs: [{}] })
  await page.reload()
  await expect(labelRow(page, 'White matter')).toContainText(/\d{3}\.\d ml/)
  const axial = stage(page, 'Axial')
  const coloured = (red, green, blue) => Math.max(red, green, blue) - Math.min(red, green, blue) > 25
  await shown(axial, coloured)
  await button(page, 'Hide all labels').click()
  await expectCount(axial, coloured).toBe(0)

  await page.getByLabel('Heat map').selectOption('probability-white')
  await expect(page.getByLabel('Heat map').locator('option:checked')).toHaveText('White matter: fraction')
  await expect(page.getByRole('complementary', { name: 'Segmentations and display' })).toContainText('00.51Opacity')
  const hottest = (red, green, blue) => red > 200 && green > 200 && blue < green - 40
  await expectCount(axial, hottest).toBeGreaterThan(3000)
  await app.expectAccessible()
  await axial.hover()
  await expect(page.getByTestId('readout')).toHaveText(/Map 0Voxel.*CSF/)
  await page.getByLabel('Heat map').selectOption('')
  await expectCount(axial, coloured).toBe(0)
})

test('a mask stored upside down, or drawn on another series, lands on the same anatomy', async ({ app }) => {
  const { page } = app
  const flipped = { ...SMALL_GRID, voxelToLps: compose(SMALL_GRID.voxelToLps, scaling([1, 1, -1], [0, 0, 19])) }
  const finer = {
    dimensions: [40, 36, 40],
    voxelToLps: compose(flipped.voxelToLps, scaling([1, 1, 0.5], [0, 0, -0.25])),
  }
  const folder = app.newFolder('study')
  await saved(join(folder, 't1.nii.gz'), ballImage())
  await saved(join(folder, 't2.nii.gz'), resampleNearest(ballImage(1), finer))
  const { seriesIds } = await app.open(folder)
  const path = await saved(join(app.folder, 'drawn.nii.gz'), resampleNearest(ballMask(), flipped))
  await button(page, 'New').click()
  await app.pick(page.getByRole('menuitem', { name: 'Import a mask…' }), path)
  await plainDisplay(page)
  const first = await shown(stage(page, 'Coronal'), like(RED))
  const volume = await labelRow(page, 'Label 1').textContent()
  const slices = (await stored(app, seriesIds[0])).map(([, , k]) => k)
  expect([Math.min(...slices), Math.max(...slices)]).toEqual([6, 12])

  await page.getByLabel('Series', { exact: true }).selectOption('t2')
  await expect(page.getByText('On t1', { exact: true })).toBeVisible()
  await expect(page.getByText(/Drawn on another series/)).toBeVisible()
  await expect
    .poll(() => pixels(stage(page, 'Coronal'), like(RED)))
    .toMatchObject({ top: first.top, bottom: first.bottom, left: first.left })
  await button(page, 'Copy to this series').click()
  await expect(page.getByRole('button', { name: /^drawn \(copy\)/ })).toHaveAttribute('aria-pressed', 'true')
  await expect(labelRow(page, 'Label 1')).toHaveText(volume)
  expect(await stored(app, seriesIds[1])).toHaveLength(2 * slices.length)
})

test('a picture shows upright, with no letters and in pixels, and says that its orientation is unknown', async ({
  app,
}) => {
  const { page } = app
  const data = Uint8Array.from({ length: 60 * 40 }, (_, at) => (at % 60 < 12 && at < 60 * 8 ? 255 : 30 + (at % 50)))
  writeFileSync(join(app.folder, 'scan.png'), encode({ width: 60, height: 40, channels: 1, data }))
  await app.open(join(app.folder, 'scan.png'))
  await plainDisplay(page)
  const view = stage(page, 'Image')
  const [corner, centre] = [await shown(view, white), await centreOf(view)]
  expect([corner.right < centre.x, corner.bottom < centre.y]).toEqual([true, true])
  expect(corner.width / corner.height).toBeCloseTo(1.5, 1)
  expect(await letters(view)).toEqual([])
  await expect(page.getByText('Orientation unknown')).toBeVisible()
  await expect(view.getByTestId('scale-bar')).toHaveText(/ px$/)
  await startBlank(page)
  await page.keyboard.press('f')
  await view.click()
  await expect(labelRow(page, 'Label 1')).toContainText('2,400 px')
  await app.expectAccessible()

  await startBlank(page)
  await button(page, 'Compare').click()
  await page.getByRole('menuitem').click()
  await expect(page.getByRole('region', { name: 'Figures' })).toContainText(/Reference px.*2400/)
  await expect(page.getByRole('main')).not.toContainText(/\b(mm|ml)\b/)
  await button(page, 'Library').click()
  await expect(page.getByRole('grid')).toContainText('No pixel size')
})

test('without WebGL2 the 3D view says so, and the planes work', async ({ app }) => {
  const { page } = app
  await page.evaluate(() => {
    for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
      const { getContext } = prototype
      prototype.getContext = function (kind, ...rest) {
        return kind.includes('webgl') ? null : getContext.call(this, kind, ...rest)
      }
    }
  })
  await openVolumes(app, { image: ballImage(), labels: ballMask() })
  await expect(page.getByText(/needs WebGL2/)).toBeVisible()
  await shown(stage(page, 'Axial'), like(RED))
})

test('the screen fits from a laptop to 4K, and its keys are listed', async ({ app }) => {
  const { page } = app
  await openVolumes(app, { image: ballImage(), labels: ballMask() })
  await page.keyboard.press('t')
  for (const [width, height] of [
    [3840, 2160],
    [1366, 768],
  ]) {
    await page.setViewportSize({ width, height })
    for (const part of [page.getByText('Over other labels'), button(page, 'Keys and mouse'), button(page, 'Auto')]) {
      await expect(part).toBeInViewport({ ratio: 1 })
    }
    const view = stage(page, 'Axial')
    const roundness = async () => (({ width, height }) => width / height)(await pixels(view, like(RED)))
    await expect.poll(roundness).toBeCloseTo(1, 0)
    expect((await view.boundingBox()).height).toBeGreaterThan(0.36 * height)
  }
  await stage(page, 'Coronal').hover()
  await page.keyboard.press('l')
  await expect(page.getByRole('application')).toHaveAccessibleName(/^Coronal/)
  await page.keyboard.press('Shift+?')
  await expect(page.getByRole('dialog')).toContainText('Threshold brush')
  await app.expectAccessible()
})
