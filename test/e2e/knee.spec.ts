import { expect, test } from './support/app.ts'
import { stage } from './support/workspace.ts'

const SLOW = { timeout: 120_000 }

async function openDemo(app) {
  const { seriesIds } = await app.api.run('imports/demo', { which: 'knee' })
  await app.page.evaluate((id) => (location.hash = `series/${id}`), seriesIds[0])
  const panel = app.page.getByRole('tabpanel', { name: 'Knee' })
  await expect(panel).toBeVisible(SLOW)
  const segmentations = () => app.api.get(`segmentations/of-series/${seriesIds[0]}`)
  return { panel, segmentations, button: (name) => panel.getByRole('button', { name, exact: true }) }
}

test('a knee goes through its four steps, and each can be redone', async ({ app }) => {
  test.setTimeout(400_000)
  const { page } = app
  const { panel, button, segmentations } = await openDemo(app)
  const step = (name) => panel.getByRole('button', { name: new RegExp(`^${name} ?\\d$`) }).click()
  const latest = async () => (await segmentations()).at(-1)

  await button('Segment knee').click()
  const table = panel.getByRole('table', { name: 'Cartilage by compartment' })
  await expect(table.getByRole('row')).toHaveCount(7, SLOW)
  await expect(table).toContainText('Right knee')
  const medial = table.getByRole('row', { name: /Medial femur/ }).getByRole('cell')
  expect(Number(await medial.nth(2).textContent())).toBeGreaterThan(1.4)
  expect(Number(await medial.nth(3).textContent()), "the demo's defect").toBeGreaterThan(40)
  await expect(page.getByText('Thickness, mm')).toBeVisible(SLOW)
  await app.expectAccessible()

  await step('Prior')
  await expect(page.getByLabel('Heat map')).toHaveValue('prior', SLOW)
  await expect(page.getByText('Thickness, mm')).toBeHidden()

  await step('Cartilage')
  await panel.getByLabel('Smoothing').fill('0.5')
  await button('Redo cartilage').click()
  await expect.poll(async () => (await latest()).run.details.bones, SLOW).toBe('given')
  const [first, redone] = (await segmentations()).slice(-2).map(({ run }) => run)
  expect(redone.parameters.smoothing).toBe(0.5)
  expect(redone.volumes[0]).toEqual(first.volumes[0])

  await step('Bones')
  // The library has the result before the page selects it, which would take the selection from a new guide.
  await expect(panel).toContainText('its bones taken as given')
  await button('Guide').click()
  await button('Femur').click()
  const { width, height } = await stage(page, 'Sagittal').boundingBox()
  await stage(page, 'Sagittal').click({ position: { x: 0.48 * width, y: 0.33 * height } })
  await button('Fit to the marks').click()
  await expect(panel).toContainText('A right knee, its bones fitted to your marks', SLOW)

  await page.getByRole('button', { name: 'Compare' }).click()
  await page.getByRole('menuitem', { name: 'Knee', exact: true }).click()
  await expect(page.getByRole('region', { name: 'Figures' })).toContainText('Thickness difference', SLOW)
})

test('a model is trained from reviewed knees and then used', async ({ app }) => {
  test.setTimeout(400_000)
  const { button, panel, segmentations } = await openDemo(app)
  const [truth] = await segmentations()
  for (const name of ['Second', 'Third']) await app.api.post(`segmentations/${truth.id}/copy`, { name })

  await button('Train a model…').click()
  const dialog = app.page.getByRole('dialog', { name: 'Train a knee model' })
  await expect(dialog.getByRole('checkbox')).toHaveCount(3)
  for (const box of await dialog.getByRole('checkbox').all()) await box.check()
  await dialog.getByRole('button', { name: 'Train on 3 cases' }).click()
  await expect(dialog).toContainText('3 right and 0 left knees', SLOW)
  await expect(dialog.getByRole('cell', { name: /picked/ })).toHaveCount(3)
  await dialog.getByRole('button', { name: 'Done' }).click()

  await button('Segment knee').click()
  await expect(panel.getByRole('table')).toBeVisible(SLOW)
  expect((await segmentations()).at(-1).run.details.modelCaseCount).toBe(3)
})
