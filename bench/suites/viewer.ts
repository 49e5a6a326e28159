// The app as a user meets it, in Chromium at 1920 x 1080 on software GL. Times are taken inside the page.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import type { Browser, Locator, Page } from '@playwright/test'
import { launchBrowser } from '../../scripts/browser.ts'
import { startServe, type Api } from '../../scripts/served.ts'
import { compose, scaling } from '../../src/core/volume/affine.ts'
import { KNEE_LABELS } from '../../src/core/volume/label-tables.ts'
import { resampleNearest } from '../../src/core/volume/resample.ts'
import { withVoxels } from '../../src/core/volume/volume.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { readLabelMap } from '../../src/formats/read.ts'
import { realData, scratchFolder, type Measurement, type Row } from '../measure.ts'

const HEAD = '1 mm head, 181 x 217 x 181'
const KNEE = '384 x 384 x 160 knee'
const STUDIES = 30
const WARM_STUDIES = 5
const FRAMES = 40

/** Expressions for the page. The first plane's middle row is grey once it shows the scan, and coloured with labels. */
const middleRow = (passes: string): string => `((canvas) => canvas && canvas.width > 0 &&
  canvas.getContext('2d').getImageData(0, canvas.height >> 1, canvas.width, 1).data.some((value, at, row) => at % 4 === 0 && ${passes})
)(document.querySelector('.cornerstone-canvas'))`
const SCAN_SHOWN = middleRow('value > 20')
const LABELS_SHOWN = middleRow('value !== row[at + 1]')
const FIGURES_SHOWN = `document.querySelector('[aria-label=Figures][aria-busy=false] tbody tr') && document.querySelector('.recharts-area')`

export default async function* (): AsyncGenerator<Row> {
  const served = await startServe(join(scratchFolder(), 'library'))
  const browser = await launchBrowser()
  try {
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } })
    page.setDefaultTimeout(120_000)
    const heads = [await importHead(served.api, 0)]
    await page.goto(served.url, { waitUntil: 'load' })
    await page.evaluate(`new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) =>
      (globalThis.longestMs = Math.max(globalThis.longestMs, duration)))).observe({ type: 'longtask' })`)
    yield* head(page)
    yield* knee(page, served.api)
    while (heads.length < STUDIES) heads.push(await importHead(served.api, heads.length))
    yield await memory(browser, page, heads, served.process.pid!)
  } finally {
    await browser.close()
    await served.stop()
  }
}

const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true })
const surfaces = (page: Page): Promise<void> => button(page, 'Anterior view').waitFor()

/** Each copy differs in its last byte, so that the library takes it as another study. */
async function importHead(api: Api, copy: number): Promise<string> {
  const folder = scratchFolder()
  const image = gunzipSync(readFileSync(realData('brain/brainweb/normal/t1_n3_rf20.nii.gz')))
  image[image.length - 1] = copy
  writeFileSync(join(folder, 't1.nii'), image)
  writeFileSync(join(folder, 'labels.nii.gz'), readFileSync(realData('brain/brainweb/normal/labels.nii.gz')))
  return (await api.run('imports', { paths: [folder] })).seriesIds[0]
}

/** Seconds from a click to the first frame in which each condition holds. */
async function afterClick(target: Locator, ...conditions: string[]): Promise<Measurement[]> {
  const page = target.page()
  await page.evaluate(`void (globalThis.timing = new Promise((resolve) => addEventListener('click', async ({ timeStamp }) => {
    const times = []
    for (const holds of [${conditions.map((condition) => `() => ${condition}`).join()}]) {
      while (!holds()) await new Promise(requestAnimationFrame)
      times.push({ seconds: (performance.now() - timeStamp) / 1000 })
    }
    resolve(times)
  }, { once: true, capture: true })))`)
  await target.click()
  return page.evaluate('timing')
}

/** The time for a run of inputs, each followed by a drawn frame. */
async function frames(page: Page, task: string, input: string, step: (frame: number) => Promise<void>): Promise<Row> {
  const start = performance.now()
  for (let frame = 0; frame < FRAMES; frame++) {
    await step(frame)
    await page.evaluate('new Promise(requestAnimationFrame)')
  }
  const seconds = (performance.now() - start) / 1000
  return {
    task: `${task}, ${FRAMES} steps`,
    input,
    ours: { seconds },
    note: `${Math.round(FRAMES / seconds)} a second`,
  }
}

async function longestFreeze(page: Page, task: string, input: string, work: () => Promise<unknown>): Promise<Row> {
  await page.evaluate('globalThis.longestMs = 0')
  await work()
  const seconds = (await page.evaluate<number>('longestMs')) / 1000
  return { task: `Longest pause of the window during ${task}`, input, ours: { seconds }, note: '0 is under 0.05 s' }
}

async function* interact(page: Page, input: string): AsyncGenerator<Row> {
  const { x, y, width, height } = (await page.getByRole('application').first().boundingBox())!
  await page.mouse.move(x + width / 2 - 2 * FRAMES, y + height / 2)
  yield await frames(page, 'Scroll', input, (frame) => page.mouse.wheel(0, frame < FRAMES / 2 ? 100 : -100))
  await page.keyboard.press('b')
  await page.mouse.down()
  yield await frames(page, 'Brush', input, (frame) =>
    page.mouse.move(x + width / 2 + 4 * frame - 2 * FRAMES, y + height / 2),
  )
  await page.mouse.up()
  await page.getByText('All edits saved').waitFor()
}

async function* head(page: Page): AsyncGenerator<Row> {
  await page.getByRole('gridcell').filter({ hasText: '181 × 217' }).click()
  // A person takes longer than this to choose a series.
  await page.waitForTimeout(2000)
  const [scan, labels] = await afterClick(button(page, 'Open').first(), SCAN_SHOWN, LABELS_SHOWN)
  yield { task: 'Open a stored series, the first after launch', input: HEAD, ours: scan, note: 'target 2 s' }
  yield { task: 'The same, until its labels show', input: HEAD, ours: labels }
  yield await longestFreeze(page, 'meshing and the start of WebGL', HEAD, () =>
    surfaces(page).then(() => page.waitForTimeout(3000)),
  )
  yield* interact(page, HEAD)
  yield await longestFreeze(page, 'tissue segmentation', HEAD, async () => {
    await page.getByRole('tab', { name: 'Brain' }).click()
    await page
      .getByRole('tabpanel')
      .getByRole('button', { name: /^Segment/ })
      .click()
    await page.getByRole('button', { name: /automatic$/ }).waitFor()
  })
}

async function* knee(page: Page, api: Api): AsyncGenerator<Row> {
  const folder = scratchFolder()
  const { map } = await readLabelMap({ path: realData('knee/labels_oai_zib_uq/9001104/labels.nii.gz') })
  const moved = resampleNearest(map, {
    ...map,
    voxelToLps: compose(map.voxelToLps, scaling([1, 1.01, 0.99], [1, 0, 2])),
  })
  const image = Int16Array.from(map.voxels, (label, offset) => 100 * (label % 3) + (offset % 41))
  await writeNifti(join(folder, 'image.nii'), withVoxels(map, image))
  await writeNifti(join(folder, 'labels_a.nii'), { ...map, labels: KNEE_LABELS })
  await writeNifti(join(folder, 'labels_b.nii'), { ...map, labels: KNEE_LABELS, voxels: moved.voxels })
  const { seriesIds } = await api.run('imports', { paths: [folder] })
  await page.evaluate(`location.hash = 'series/${seriesIds[0]}'`)
  await page.getByRole('button', { name: /^labels_b/ }).waitFor()
  await surfaces(page)
  await page.waitForTimeout(2000)
  await button(page, 'Compare').click()
  let figures: Measurement | undefined
  const freeze = await longestFreeze(page, 'that comparison', KNEE, async () => {
    ;[figures] = await afterClick(page.getByRole('menuitem'), FIGURES_SHOWN)
  })
  yield { task: 'Compare two segmentations: views, table and plot', input: KNEE, ours: figures, note: 'target 2 s' }
  yield freeze
  await button(page, 'Close the comparison').click()
  await surfaces(page)
  yield* interact(page, KNEE)
  await button(page, 'Shape').click()
  const [grown] = await afterClick(
    button(page, 'Grow'),
    `document.querySelector('[aria-busy=true]')`,
    `!document.querySelector('[aria-busy=true]')`,
  ).then((times) => times.slice(1))
  yield { task: 'Grow the femur', input: KNEE, ours: grown }
}

/** What stays once the garbage is collected, after the first few studies and after all. */
async function memory(browser: Browser, page: Page, seriesIds: string[], servicePid: number): Promise<Row> {
  const [ofPage, ofBrowser] = [await page.context().newCDPSession(page), await browser.newBrowserCDPSession()]
  const residentMb = (pids: number[]): number =>
    execFileSync('ps', ['-o', 'rss=', '-p', pids.join()], { encoding: 'utf8' })
      .split('\n')
      .reduce((sum, kilobytes) => sum + Number(kilobytes) / 1024, 0)
  const readings: number[][] = []
  for (const [done, id] of seriesIds.entries()) {
    await page.evaluate(`location.hash = 'series/${id}'`)
    await page.getByRole('button', { name: /^labels imported/ }).waitFor()
    // Every third is left open until it has its surfaces, and the others are left while those are being built.
    if (done % 3 === 1) await surfaces(page).then(() => page.locator('[aria-label="3D"] canvas').waitFor())
    else
      await page
        .getByText(/\d ml$/)
        .first()
        .waitFor()
    await button(page, 'Library').click()
    if (done + 1 !== WARM_STUDIES && done + 1 !== seriesIds.length) continue
    await page.waitForTimeout(2000)
    await ofPage.send('HeapProfiler.collectGarbage')
    await page.waitForTimeout(1000)
    const { usedSize, backingStorageSize } = await ofPage.send('Runtime.getHeapUsage')
    const { processInfo } = await ofBrowser.send('SystemInfo.getProcessInfo')
    readings.push([
      (usedSize + backingStorageSize) / 2 ** 20,
      residentMb(processInfo.map(({ id }) => id)),
      residentMb([servicePid]),
    ])
  }
  const note = ['page heap with arrays', 'browser processes', 'service']
    .map((part, at) => `${part} ${readings.map((reading) => Math.round(reading[at])).join(' to ')} MB`)
    .join('; ')
  return {
    task: `Memory after opening and closing ${WARM_STUDIES}, then ${seriesIds.length} studies`,
    input: HEAD,
    note,
  }
}
