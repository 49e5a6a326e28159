import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { compose, scaling } from '../../src/core/volume/affine.ts'
import { resampleNearest } from '../../src/core/volume/resample.ts'
import { lamina } from '../support/cli.ts'
import { volumeOf } from '../support/volumes.ts'
import { expect, test } from './support/app.ts'
import {
  button,
  centreOf,
  drag,
  expectCount,
  like,
  openVolumes,
  pixels,
  shown,
  stage,
  type,
} from './support/workspace.ts'

const GRID = { dimensions: [41, 41, 21], voxelToLps: scaling([1, 1, 2]) }
const image = volumeOf(GRID, Float32Array, () => 0.5)
const within = (at, ...ranges) => ranges.every(([from, to], axis) => at[axis] >= from && at[axis] < to)
const block = (shift) => (at) => within(at, [10 + shift, 20 + shift], [10, 20], [5, 15])
const mask = (valueAt) => volumeOf(GRID, Uint8Array, (at) => Number(valueAt(at)))

const bluish = (red, green, blue) => blue > 200 && blue > red + 80
const orange = (red, green, blue) => red > 200 && red > blue + 120 && green > 110

async function compare(app, masks) {
  const { page } = app
  await openVolumes(app, { image, ...masks })
  await type(page, 'Window level', 100)
  await page.getByRole('button', { name: /^labels_a/ }).click()
  await button(page, 'Compare').click()
  await page.getByRole('menuitem', { name: 'labels_b' }).click()
  // Keeps the key to the colours out of the counts.
  await page
    .getByText('Only reference')
    .first()
    .evaluate((line) => (line.parentElement.hidden = true))
  return page
}

const figures = (page) => page.getByRole('region', { name: 'Figures' })
const cells = (page, label) => figures(page).getByRole('row', { name: label }).getByRole('cell')

async function report(app) {
  const folder = app.newFolder('reports')
  await button(app.page, 'Report…').click()
  await app.pick(button(app.page, 'Browse…'), folder)
  await app.page.getByRole('textbox', { name: 'Name' }).fill('agreement')
  await button(app.page, 'Export').click()
  await expect(app.page.getByRole('status', { name: 'Exported' })).toBeVisible()
  return readFileSync(join(folder, 'agreement.html'), 'utf8')
}

test('two masks side by side, with their difference, figures that follow edits, and the worst slice', async ({
  app,
}) => {
  const stray = (at) => within(at, [28, 36], [28, 36], [17, 18])
  const second = (at) => within(at, [30, 34], [4, 8], [9, 12])
  const page = await compare(app, {
    labels_a: mask((at) => (second(at) ? 2 : block(0)(at))),
    labels_b: mask((at) => block(2)(at) || stray(at)),
  })
  const [reference, other, difference] = ['Reference', 'Test', 'Difference'].map((title) => stage(page, title))

  // 800 voxels are shared, of 1,000 and 1,064.
  await expect(cells(page, 'Label 1').first()).toHaveText('0.775')
  const paths = ['a', 'b'].map((name) => join(app.folder, `case/labels_${name}.nii.gz`))
  const [row] = JSON.parse(lamina('compare', ...paths, '--json').stdout).labels
  await expect(cells(page, 'Label 1')).toContainText([
    row.kappa.toFixed(3),
    '2.00',
    '2.13',
    ...[row.hausdorffMm, row.hd95Mm, row.assdMm].map((mm) => mm.toFixed(2)),
  ])
  await expect(figures(page).getByRole('row', { name: 'Label 2' })).toContainText('missing in test')
  await expect(figures(page)).not.toContainText('NaN')
  await figures(page).getByRole('button', { name: 'HD95' }).hover()
  await expect(page.getByRole('tooltip')).toContainText('95th percentile')

  await figures(page).getByRole('button', { name: 'Label 1' }).click()
  await expect.poll(async () => (await pixels(difference, bluish)).width).toBeLessThan(20)
  const [lost, gained] = [await shown(difference, bluish), await shown(difference, orange)]
  const step = lost.height / 10
  expect([lost.width, gained.width, gained.left - lost.left].map((length) => Math.round(length / step))).toEqual([
    2, 2, 10,
  ])
  await shown(stage(page, 'Distance'), (red, green, blue) => red > blue + 60 && green > 40)
  await app.expectAccessible()

  const red = like('#e6553f')
  const before = await pixels(other, red)
  await drag(
    page,
    await centreOf(reference),
    [
      [0, 0],
      [30, 20],
    ],
    { button: 'middle' },
  )
  await expect.poll(() => pixels(other, red)).toMatchObject({ x: before.x + 30, y: before.y + 20 })

  const slider = page.getByRole('slider', { name: 'Compared slice' })
  await button(page, 'Go to worst').click()
  await expect(slider).toHaveAttribute('aria-valuenow', '18')
  const plot = await page.locator('.recharts-area-area').first().boundingBox()
  await page.mouse.move(plot.x + plot.width / 4 - 2, plot.y + plot.height - 5)
  await page.mouse.click(plot.x + plot.width / 4, plot.y + plot.height - 5, { delay: 100 })
  await expect(slider).toHaveAttribute('aria-valuenow', '6')

  await button(page, 'Go to worst').click()
  await expectCount(reference, red).toBe(0)
  const island = await shown(other, red)
  await page.keyboard.press('k')
  await page.mouse.click(island.x, island.y)
  await expect(cells(page, 'Label 1').first()).toHaveText('0.800')
  await expect(page.getByRole('region', { name: 'Test: labels_b (copy)' })).toBeVisible()
  await expectCount(difference, orange).toBe(0)
  await page.keyboard.press('Control+z')
  await expect(cells(page, 'Label 1').first()).toHaveText('0.775')
})

test('a mask with other numbers, stored in another order, is matched by hand', async ({ app }) => {
  const mirrored = { ...GRID, voxelToLps: compose(GRID.voxelToLps, scaling([-1, 1, 1], [40, 0, 0])) }
  const halves = mask((at) => block(0)(at) * (at[1] < 14 ? 7 : 9))
  const page = await compare(app, { labels_a: mask(block(0)), labels_b: resampleNearest(halves, mirrored) })
  await expect(figures(page).getByRole('row', { name: 'Label 1' })).toContainText('missing in test')
  await button(page, 'Match labels').click()
  await app.expectAccessible()
  await page.getByLabel("Partner of the reference's Label 1").selectOption('7')
  await expect(cells(page, 'Label 1').first()).toHaveText('0.571')
  await page.getByLabel("Partner of the test's Label 9").selectOption('1')
  await button(page, 'Done').click()
  await expect(cells(page, 'Label 1').first()).toHaveText('1.000')
  await expect(figures(page).getByRole('row')).toHaveCount(2)
  await expectCount(stage(page, 'Difference'), (...colour) => bluish(...colour) || orange(...colour)).toBe(0)
  await expect(button(page, 'Go to worst')).toBeDisabled()
  expect(await report(app)).toMatch(/Dice.*Label 7 \+ Label 9\s*<\/td>\s*<td>1\.000.*1=7\+9/s)
})

test('three raters have pairwise figures, and a consensus to compare with', async ({ app }) => {
  const page = await compare(app, { labels_a: mask(block(0)), labels_b: mask(block(2)), labels_c: mask(block(1)) })
  await button(page, 'All raters').click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('row', { name: /^labels_a/ }).getByRole('cell')).toHaveText([
    '',
    '0.800',
    '0.900',
    '0.900',
    /0\.9/,
  ])
  await expect(dialog).toContainText('0.800 to 0.900')
  await app.expectAccessible()
  await button(page, 'Keep the consensus and compare').click()
  await expect(page.getByRole('region', { name: 'Reference: Consensus of 3' })).toBeVisible()
  await expect(cells(page, 'Label 1').first()).toHaveText('0.900')
})

test('writes a report of the two that are compared', async ({ app }) => {
  await compare(app, { labels_a: mask(block(0)), labels_b: mask(block(2)) })
  expect(await report(app)).toMatch(/Dice.*0\.800/s)
})
