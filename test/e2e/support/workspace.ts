import { join } from 'node:path'
import { decode } from 'fast-png'
import { channelsOf } from '../../../src/core/volume/colour.ts'
import { indexOfOffset } from '../../../src/core/volume/volume.ts'
import { saved } from '../../support/scans.ts'
import { expect } from './app.ts'

export const stage = (page, title) => page.getByRole('region', { name: title }).getByRole('application')
export const button = (page, name) => page.getByRole('button', { name, exact: true })
export const labelRow = (page, name) => page.getByRole('listitem').filter({ hasText: name })

export const white = (...channels) => channels.every((value) => value > 250)
export const like =
  (colour, tolerance = 4) =>
  (...channels) =>
    channelsOf(colour).every((value, channel) => Math.abs(value - channels[channel]) <= tolerance)
export const reddish = (red, green, blue) => red > green + 25 && red > blue + 25

/** The pixels of a view that pass a test, as the screen shows them: their number, and their box on the page. */
export async function pixels(view, passes) {
  const box = await view.boundingBox()
  const clip = Object.fromEntries(Object.entries(box).map(([key, value]) => [key, Math.round(value)]))
  const { data, width, height, channels } = decode(await view.page().screenshot({ clip, scale: 'css' }))
  const found = { count: 0, left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity }
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (!passes(...data.subarray(channels * pixel, channels * pixel + 3))) continue
    const [x, y] = [clip.x + (pixel % width), clip.y + Math.floor(pixel / width)]
    found.count++
    found.left = Math.min(found.left, x)
    found.top = Math.min(found.top, y)
    found.right = Math.max(found.right, x + 1)
    found.bottom = Math.max(found.bottom, y + 1)
  }
  const { left, top, right, bottom } = found
  return { ...found, width: right - left, height: bottom - top, x: (left + right) / 2, y: (top + bottom) / 2 }
}

export const expectCount = (view, passes) => expect.poll(async () => (await pixels(view, passes)).count)

/** Waits until some pixels pass. */
export async function shown(view, passes) {
  await expectCount(view, passes).toBeGreaterThan(0)
  return pixels(view, passes)
}

export async function centreOf(view) {
  const { x, y, width, height } = await view.boundingBox()
  return { x: x + width / 2, y: y + height / 2 }
}

/** Drags through points that are given in pixels from `origin`. */
export async function drag(page, origin, [first, ...rest], options) {
  await page.mouse.move(origin.x + first[0], origin.y + first[1])
  await page.mouse.down(options)
  for (const [x, y] of rest) await page.mouse.move(origin.x + x, origin.y + y, { steps: 3 })
  await page.mouse.up(options)
}

/** Imports an image and masks of it by name, and opens it with sharp voxels and no crosshairs. */
export async function openVolumes(app, { image, ...masks }) {
  const save = (name, volume) => saved(join(app.folder, `case/${name}.nii.gz`), volume)
  const [seriesId] = (await app.api.run('imports', { paths: [await save('image', image)] })).seriesIds
  const paths = await Promise.all(Object.entries(masks).map(([name, mask]) => save(name, mask)))
  if (paths.length > 0) await app.api.run('imports', { paths, ontoSeriesId: seriesId })
  await app.page.evaluate((id) => (location.hash = `series/${id}`), seriesId)
  await plainDisplay(app.page)
  return seriesId
}

export async function plainDisplay(page) {
  await page.getByLabel('Interpolate').uncheck()
  await page.getByRole('checkbox', { name: 'Crosshairs' }).uncheck()
}

export async function type(page, name, value) {
  await page.getByRole('textbox', { name, exact: true }).fill(String(value))
  await page.keyboard.press('Enter')
}

export async function startBlank(page, kind = 'Blank') {
  await button(page, 'New').click()
  await page.getByRole('menuitem', { name: kind, exact: true }).click()
  await expect(button(page, 'Brush')).toHaveAttribute('aria-pressed', 'true')
}

/** The indices of a label's voxels as the library has them, by default in the latest segmentation. */
export async function stored(app, seriesId, { label = 1, at = -1 } = {}) {
  await expect(app.page.getByText(/^(Saving|Working)…$/)).toBeHidden()
  const { grid } = await app.api.get(`series/${seriesId}`)
  const { id } = (await app.api.get(`segmentations/of-series/${seriesId}`)).at(at)
  const voxels = await app.api.bytes(`segmentations/${id}/voxels`)
  return Array.from(voxels).flatMap((value, offset) => (value === label ? [indexOfOffset(grid, offset)] : []))
}

/** Makes the saving of edits 'fail', 'lag' or 'work'. It is done in the page, as `page.route` misses the desktop's scheme. */
export function makeSaving(page, how) {
  return page.evaluate((how) => {
    const realFetch = (globalThis.realFetch ??= fetch)
    globalThis.fetch = async (url, init) => {
      const saving = String(url).endsWith('/edits')
      if (saving && how === 'fail') return Response.json({ message: 'The disk is full.' }, { status: 500 })
      if (saving && how === 'lag') await new Promise((resolve) => setTimeout(resolve, 700))
      return realFetch(url, init)
    }
  }, how)
}
