import { randomUUID } from 'node:crypto'
import { linkSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { launchBrowser } from '../../scripts/browser.ts'
import { startServe } from '../../scripts/served.ts'
import { scaling } from '../../src/core/volume/affine.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { encodeRecord, RECORD_FILE } from '../../src/library/item-folder.ts'
import type { Series } from '../../src/library/records.ts'
import { scratchFolder, timeStep, type Measurement, type Row } from '../measure.ts'

const FAMILIES = ['Adams', 'Müller', 'Nguyen', 'Okafor', 'Rossi', 'Sato', 'Silva', 'Zhang']
const SERIES_PER_PATIENT = 4

/** One imported series, filed again and again under other patients. */
async function libraryOf(count: number): Promise<string> {
  const [library, path] = [join(scratchFolder(), 'library'), join(scratchFolder(), 'scan.nii')]
  await writeNifti(path, {
    dimensions: [32, 32, 8],
    voxelToLps: scaling([1, 1, 3]),
    voxels: new Int16Array(8192).map((_, at) => at),
  })
  const { api, stop } = await startServe(library)
  const original: Series = await api.get(`series/${(await api.run('imports', { paths: [path] })).seriesIds[0]}`)
  await stop()
  for (let index = 1; index < count; index++) {
    const [id, key] = [randomUUID(), String(Math.floor(index / SERIES_PER_PATIENT))]
    const patient = {
      ...original.patient,
      key,
      id: `P${key}X`,
      name: `${FAMILIES[Number(key) % FAMILIES.length]} ${key}`,
    }
    const folder = join(library, 'items', id)
    mkdirSync(folder)
    for (const file of Object.keys(original.checksums))
      linkSync(join(library, 'items', original.id, file), join(folder, file))
    const facts = { id, fingerprint: id, patient, studyId: key, studyDate: '20240131', name: `Series ${index}` }
    writeFileSync(join(folder, RECORD_FILE), encodeRecord({ ...original, ...facts }))
  }
  // The first start indexes the new folders.
  await (await startServe(library)).stop()
  return library
}

/** The slowest of several keys, each from its event to the frame that shows its effect. */
async function slowestKey(page: Page, keys: string[]): Promise<Measurement> {
  await page.evaluate(`delays = []; onkeydown = ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))); 0`)
  for (const [index, key] of keys.entries()) {
    await page.keyboard.press(key)
    while ((await page.evaluate<number>('delays.length')) <= index) await page.waitForTimeout(20)
  }
  return { seconds: (await page.evaluate<number>('Math.max(...delays)')) / 1000 }
}

async function measure(count: number): Promise<Record<string, Measurement>> {
  const library = await libraryOf(count)
  const start = performance.now()
  const { url, stop } = await startServe(library)
  const opened = { seconds: (performance.now() - start) / 1000 }
  const browser = await launchBrowser()
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } })
    const listed = await timeStep(async () => {
      await page.goto(url)
      await page.getByRole('row').first().waitFor()
    })
    // The viewer's code loads in the background meanwhile.
    await page.waitForTimeout(4000)
    const paged = await slowestKey(page, Array(10).fill('PageDown'))
    await page.getByRole('searchbox').focus()
    const searched = await slowestKey(page, [...'muller p9x', ...Array(10).fill('Backspace')])
    return {
      'start the service': opened,
      'load the page and list': listed,
      'page down, slowest key': paged,
      'search, slowest key': searched,
    }
  } finally {
    await browser.close()
    await stop()
  }
}

export default async function* library(): AsyncGenerator<Row> {
  const [small, large] = [await measure(50), await measure(5000)]
  for (const [task, ours] of Object.entries(large)) {
    yield { task, input: '5,000 series', ours, peer: { name: 'Lamina, 50 series', ...small[task] } }
  }
}
