import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { BRAIN_LABELS } from '../../src/core/volume/label-tables.ts'
import { labelVolumes } from '../../src/core/volume/labels.ts'
import { sameGrid } from '../../src/core/volume/volume.ts'
import { readLabelMap, readScan } from '../../src/formats/read.ts'
import { saved } from '../support/scans.ts'
import { expect, realScan, test } from './support/app.ts'
import { button, expectCount, labelRow, stage } from './support/workspace.ts'

const tissue = (red, green, blue) => red > 60 && red === green && green === blue
const greyMatter = (red, green, blue) => red > green + 30 && green > blue + 5
const csf = (red, _green, blue) => blue > red + 40

/** Segments the open scan, exports the result, restarts, and finds it all again. Resolves to the exported mask. */
async function segmentExportAndRestart(app) {
  const axial = () => stage(app.page, 'Axial')
  await expectCount(axial(), tissue).toBeGreaterThan(10_000)
  await button(app.page, 'Segment brain').click()
  await expect(labelRow(app.page, 'White matter')).toBeVisible({ timeout: 120_000 })
  await expectCount(axial(), greyMatter).toBeGreaterThan(3000)
  await expectCount(axial(), csf).toBeGreaterThan(500)

  const out = app.newFolder('out')
  await button(app.page, 'Export').click()
  await app.pick(button(app.page, 'Browse…'), out)
  await app.page.getByRole('dialog').getByRole('button', { name: 'Export' }).click()
  await button(app.page, 'Done').click()
  const { map } = await readLabelMap({ path: join(out, readdirSync(out)[0]) })
  expect(map.labels).toEqual(BRAIN_LABELS)

  await app.restart()
  await app.page.getByRole('row', { name: /t1/i }).dblclick()
  await expectCount(axial(), greyMatter).toBeGreaterThan(3000)
  for (const { name, volumeMl } of labelVolumes(map)) {
    const shownMl = async () =>
      Number(/([\d,.]+)\s*ml/.exec(await labelRow(app.page, name).innerText())?.[1].replace(',', ''))
    await expect.poll(shownMl).toBeCloseTo(volumeMl, -0.1)
  }
  return map
}

test('a real scan is imported, segmented, viewed and exported, and is there after a restart', async ({ app }) => {
  const path = realScan('brain/brainweb/normal/t1_n3_rf20.nii.gz')
  await app.importPath(path)
  await button(app.page, 'Open').click()
  const map = await segmentExportAndRestart(app)
  const truth = (await readScan({ path: realScan('brain/brainweb/normal/labels.nii.gz') })).volume
  expect(sameGrid(map, truth)).toBe(true)
  const count = (voxels, other = voxels) =>
    voxels.reduce((sum, label, at) => sum + Number(label === 3 && other[at] === 3), 0)
  expect((2 * count(map.voxels, truth.voxels)) / (count(map.voxels) + count(truth.voxels))).toBeGreaterThan(0.9)
})

test('so is the demo head', async ({ app }) => {
  await button(app.page, 'Demo head').click()
  await expect(app.page.getByRole('navigation')).toContainText(/Demo head.*T1.*Synthetic/, { timeout: 120_000 })
  await segmentExportAndRestart(app)
})

test('a job can be cancelled, and a solver that dies leaves a message and a working app', async ({ app }) => {
  test.skip(process.platform === 'win32', 'needs SIGSTOP')
  const { page } = app
  // With no mask to mesh or measure, the page needs no solver of its own.
  const head = await saved(join(app.folder, 'head.nii'), syntheticHead([2, 2, 2.5], ['t1']).images.t1)
  const [seriesId] = (await app.open(head)).seriesIds
  const results = () => app.api.get(`segmentations/of-series/${seriesId}`)
  // A brain takes less time than a click, so its solver is frozen. The panel picks the job up.
  async function startEndlessJob() {
    await expect(button(page, 'Segment brain')).toBeEnabled()
    await app.signalSolvers('SIGSTOP')
    const { jobId } = await app.api.post('brain/segment', { seriesId, runs: [{}] })
    await expect(page.getByRole('progressbar')).toBeAttached()
    return jobId
  }

  const jobId = await startEndlessJob()
  await button(page, 'Cancel').click()
  expect((await app.api.until(jobId)).status).toBe('cancelled')

  await startEndlessJob()
  await app.signalSolvers('SIGKILL')
  await expect(page.getByRole('alert').filter({ hasText: 'solver stopped unexpectedly' })).toBeVisible()
  expect(await results()).toEqual([])

  await button(page, 'Segment brain').click()
  await expect(labelRow(page, 'White matter')).toBeVisible({ timeout: 120_000 })
  expect(await results()).toHaveLength(1)
})
