import { join } from 'node:path'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { saved } from '../support/scans.ts'
import { expect, test } from './support/app.ts'
import { button, stage } from './support/workspace.ts'

const SLOW = { timeout: 120_000 }

test('a brain mask can be edited and used again, and a run compared with one without smoothing', async ({ app }) => {
  test.setTimeout(300_000)
  const { page } = app
  const { seriesIds } = await app.open(
    await saved(join(app.folder, 'head.nii'), syntheticHead([2, 2, 2.5], ['t1']).images.t1),
  )
  const runs = async () =>
    (await app.api.get(`segmentations/of-series/${seriesIds[0]}`)).flatMap(({ run }) => run ?? [])
  await button(page, 'Segment brain').click()
  await expect(page.getByText('Taken as T1, with the brain found automatically.')).toBeVisible(SLOW)
  for (const name of ['Histogram and fitted classes', 'Voxels changing class (%)'])
    await expect(page.getByRole('region', { name })).toBeVisible()
  await app.expectAccessible()
  await button(page, 'Edit the brain mask').click()
  await expect(page.getByRole('combobox', { name: 'Brain mask' })).toHaveValue('Brain mask')
  await stage(page, 'Axial').click({ position: { x: 130, y: 40 } })

  await button(page, 'Method and parameters').click()
  await page.getByRole('combobox', { name: 'Method' }).click()
  await page.getByRole('option', { name: 'Gaussian mixture with ICM' }).click()
  await page.getByRole('switch', { name: /^Keep every map/ }).click()
  await app.expectAccessible()
  await button(page, 'Compare with no smoothing').click()
  await expect(page.getByRole('region', { name: 'Disagreement per slice' })).toBeVisible(SLOW)

  const [automatic, plain, smoothed] = await runs()
  expect([plain.parameters.beta, smoothed.parameters.beta]).toEqual([0, 0.3])
  expect(smoothed.details.mask).toBe('given')
  expect(smoothed.maps.map(({ name }) => name)).toContain('residual')
  const voxels = ({ volumes }) => volumes.reduce((sum, row) => sum + row.voxels, 0)
  expect(voxels(smoothed), 'the stroke outside the head').toBeGreaterThan(voxels(automatic))
})
