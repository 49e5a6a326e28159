import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { diceOf } from '../../src/core/lesion/cross-validate.ts'
import { lesionCase, savedCase } from '../support/lesions.ts'
import { expect, test } from './support/app.ts'
import { button, centreOf, drag, stage } from './support/workspace.ts'

async function importCase(app, name, { flair, t1, labels }, labelled) {
  const folder = await savedCase(join(app.folder, name), { flair, t1 })
  const { seriesIds } = await app.api.run('imports', { paths: [folder] })
  const { id } = (await app.api.get('series')).find(
    (series) => seriesIds.includes(series.id) && series.name === 'flair',
  )
  if (!labelled) return id
  await savedCase(folder, { labels })
  await app.api.run('imports', { paths: [join(folder, 'labels.nii.gz')], ontoSeriesId: id })
  return id
}

async function openPanel(app, seriesId) {
  await app.page.evaluate((id) => (location.hash = `series/${id}`), seriesId)
  await app.page.getByRole('tab', { name: 'Lesion' }).click()
  return app.page.getByRole('tabpanel', { name: 'Lesion' })
}

async function latest(app, seriesId) {
  const segmentation = (await app.api.get(`segmentations/of-series/${seriesId}`)).at(-1)
  return { ...segmentation, voxels: await app.api.bytes(`segmentations/${segmentation.id}/voxels`) }
}

test('a few strokes find both lesions, and the accepted result can be edited', async ({ app }) => {
  const { page } = app
  const truth = lesionCase(1)
  const seriesId = await importCase(app, 'case', truth, false)
  const panel = await openPanel(app, seriesId)
  await panel.getByLabel('Also learn from').first().click()
  await page.getByRole('listbox').getByRole('option', { name: /^t1/i }).click()
  await page.keyboard.press('Escape')
  await button(page, 'Start painting').click()
  await expect(button(page, 'Brush')).toHaveAttribute('aria-pressed', 'true')

  const view = stage(page, 'Axial')
  const { width, height } = await view.boundingBox()
  const [centre, pixelsPerMm] = [await centreOf(view), 0.96 * Math.min(width / 57, height / 54)]
  const stroke = (...points) =>
    drag(
      page,
      centre,
      points.map((point) => point.map((mm) => mm * pixelsPerMm)),
    )
  await expect(panel.getByRole('status')).toHaveText(/^Paint a little/)
  await stroke([-2, 0], [2, 0])
  await expect(button(page, 'Accept as segmentation')).toBeDisabled()
  await button(page, 'Paint Background').click()
  await stroke([-18, -12], [0, -11], [18, -12])
  await expect(panel.getByRole('status')).toHaveText(/ml predicted/)

  const predicted = async () => Number.parseFloat(await panel.getByRole('status').textContent())
  const before = await predicted()
  await panel.getByRole('slider', { name: 'Threshold' }).press('End')
  await expect.poll(predicted).toBeLessThan(before)
  await panel.getByRole('slider', { name: 'Threshold' }).press('Home')
  for (let step = 0; step < 35; step++) await page.keyboard.press('ArrowRight')
  await app.expectAccessible()
  await button(page, 'Accept as segmentation').click()
  await expect(panel.getByText('2 lesions')).toBeVisible()
  const result = await latest(app, seriesId)
  expect(result.authorship).toBe('semiautomatic')
  expect(diceOf(result.voxels, truth.labels.voxels)).toBeGreaterThan(0.75)

  // A label's volume shows once its voxels have loaded.
  await expect(page.getByRole('list', { name: 'Labels' })).toContainText(/\d ml/)
  await button(page, 'Brush').click()
  await stroke([-18, -12], [-17, -12])
  await expect(panel.getByText('3 lesions')).toBeVisible()
})

test('a model is trained on library cases, moved, applied, and thresholded again', async ({ app }) => {
  const { page } = app
  for (const seed of [2, 3, 4]) await importCase(app, `case${seed}`, lesionCase(seed), true)
  const truth = lesionCase(5)
  const seriesId = await importCase(app, 'unseen', truth, false)
  const panel = await openPanel(app, seriesId)
  await panel.getByText('From a model').click()
  await button(page, 'Train a model…').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByPlaceholder('Add one').fill('t1')
  await page.keyboard.press('Enter')
  await dialog.getByRole('searchbox').fill('case3')
  await expect(dialog.getByRole('checkbox', { name: /flair$/ })).toHaveCount(1)
  await dialog.getByRole('searchbox').clear()
  await dialog.getByLabel('All cases').check()
  await expect(dialog.getByRole('switch', { name: 'Cross-validate' })).toBeChecked()
  await app.expectAccessible()
  await button(page, 'Train on 3 cases').click()
  await expect(dialog.getByText(/^Cross-validated Dice: (0\.[89]|1)/)).toBeVisible({ timeout: 60_000 })
  await expect(dialog.getByRole('region', { name: 'Most important features' })).toContainText('flair: value')
  await app.expectAccessible()
  await button(page, 'Done').click()

  const stick = app.newFolder('stick')
  const action = async (name) => (
    await panel.getByRole('button', { name: 'Model actions' }).click(),
    page.getByRole('menuitem', { name })
  )
  await app.pick(await action('Export this model…'), stick)
  await expect(page.getByText('Model exported')).toBeVisible()
  await (await action('Delete this model')).click()
  await expect(button(page, 'Find lesions')).toBeHidden()
  await button(page, 'Erase now').click()
  await app.pick(await action('Import a model…'), join(stick, readdirSync(stick)[0]))

  await button(page, 'Find lesions').click()
  await expect(panel.getByText('2 lesions')).toBeVisible({ timeout: 30_000 })
  const first = await latest(app, seriesId)
  expect(diceOf(first.voxels, truth.labels.voxels)).toBeGreaterThan(0.85)

  await page.mouse.move(0, 0)
  const { positionLps } = first.run.details.lesions[0]
  await expect(page.getByTestId('readout')).toContainText(positionLps.map((mm) => mm.toFixed(1)).join(', '))
  await button(page, 'Go to lesion 2').click()
  await page.mouse.move(0, 0)
  const [i, j, k] = (await page.getByText(/^Voxel \d/).textContent()).match(/\d+/g).map((text) => text - 1)
  expect(truth.labels.voxels[i + 57 * (j + 49 * k)]).toBe(1)
  await expect(panel.getByRole('cell').last()).toHaveText(String(k + 1))
  expect(Math.hypot(i - 28, j - 24)).toBeGreaterThan(10)

  await panel.getByRole('slider', { name: 'Threshold' }).press('Home')
  await expect(panel.getByLabel('Show probability')).toBeChecked()
  await app.expectAccessible()
  await button(page, 'Segment at this threshold').click()
  await expect.poll(async () => (await latest(app, seriesId)).run.details.threshold).toBe(0.05)
  expect((await latest(app, seriesId)).run.volumes[0].voxels).toBeGreaterThan(first.run.volumes[0].voxels)

  await button(page, 'Library').click()
  await button(page, 'Open').click()
  await page.getByRole('tab', { name: 'Lesion' }).click()
  await expect(button(page, 'Find lesions')).toBeVisible()
})
