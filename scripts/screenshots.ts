// Makes the pictures in docs/images from the generated demo scans. Build first.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, type Locator, type Page } from '@playwright/test'
import { launchBrowser } from './browser.ts'
import { startServe } from './served.ts'

const IMAGES = resolve(import.meta.dirname, '../docs/images')
/** The pictures, the surfaces and the plot draw a few frames after their data arrive. */
const SETTLE_MS = 2500
const PATIENCE_MS = 300_000

const button = (page: Page, name: string): Locator => page.getByRole('button', { name, exact: true })

async function capture(page: Page, name: string): Promise<void> {
  await page.waitForTimeout(SETTLE_MS)
  await expect(page.locator('.mantine-Loader-root:visible')).toHaveCount(0, { timeout: PATIENCE_MS })
  await page.waitForTimeout(SETTLE_MS)
  const session = await page.context().newCDPSession(page)
  const { data } = await session.send('Page.captureScreenshot', { format: 'webp', quality: 82 })
  writeFileSync(join(IMAGES, `${name}.webp`), data, 'base64')
}

async function segment(page: Page, seriesId: string, workflow: string): Promise<void> {
  await page.evaluate(`location.hash = 'series/${seriesId}'`)
  await page.getByRole('tab', { name: workflow }).click()
  await page
    .getByRole('tabpanel')
    .getByRole('button', { name: /^Segment/ })
    .first()
    .click()
  await page.getByRole('button', { name: /automatic$/, pressed: true }).waitFor()
}

/** The middle of the knee is its notch, where there is little cartilage to see. */
async function goToCondyle(page: Page): Promise<void> {
  const coronal = page.getByRole('application', { name: /^Coronal/ })
  const { width, height } = (await coronal.boundingBox())!
  await coronal.click({ position: { x: width / 2 - 0.12 * height, y: 0.34 * height } })
  await page.getByRole('application', { name: /^Sagittal/ }).focus()
  await page.mouse.move(0, 0)
}

async function knee(page: Page, seriesId: string): Promise<void> {
  await segment(page, seriesId, 'Knee')
  for (const bone of ['Tibia', 'Patella']) await page.getByRole('tabpanel').locator('label', { hasText: bone }).click()
  await button(page, 'Inferior view').click()
  await goToCondyle(page)
  await capture(page, 'knee')

  await button(page, 'Export').click()
  await page.getByRole('radio', { name: 'STL' }).check()
  await capture(page, 'export')
  await page.keyboard.press('Escape')

  await button(page, 'Compare').click()
  await page.getByRole('menuitem').click()
  await page.getByRole('application', { name: /^Difference/ }).hover()
  await page.keyboard.down('Control')
  await page.mouse.wheel(0, -300)
  await page.keyboard.up('Control')
  await page.mouse.move(0, 0)
  await capture(page, 'comparison')
  await button(page, 'Close the comparison').click()

  await button(page, 'Hide automatic segmentation').click()
  await page.getByRole('application', { name: /^Sagittal/ }).hover()
  for (const key of 'l2b[[[') await page.keyboard.press(key)
  await button(page, 'Shape').click()
  await page.mouse.move(790, 400)
  await capture(page, 'editing')
  await button(page, 'Show automatic segmentation').click()
}

async function lesions(page: Page, seriesId: string): Promise<void> {
  await page.evaluate(`location.hash = 'series/${seriesId}'`)
  await page.getByText('From a model').click()
  await button(page, 'Train a model…').click()
  await page.getByLabel(/^Demo head/).check()
  for (const name of ['Train on 1 case', 'Done', 'Find lesions']) await button(page, name).click()
  await page.getByLabel('Show probability').check()
  await page.mouse.move(0, 0)
  await capture(page, 'lesions')
}

const library = mkdtempSync(join(tmpdir(), 'lamina-screenshots-'))
const served = await startServe(join(library, 'library'))
const browser = await launchBrowser()
try {
  mkdirSync(IMAGES, { recursive: true })
  for (const which of ['knee', 'head']) await served.api.run('imports/demo', { which })
  const rows: { id: string; name: string }[] = await served.api.get('series')
  const idOf = (start: string): string => rows.find(({ name }) => name.startsWith(start))!.id
  const page = await browser.newPage({ viewport: { width: 1440, height: 810 } })
  page.setDefaultTimeout(PATIENCE_MS)
  await page.goto(served.url)
  await knee(page, idOf('Sagittal'))

  await segment(page, idOf('T1'), 'Brain')
  await button(page, 'Left view').click()
  await page.getByRole('application', { name: /^Axial/ }).click({ position: { x: 225, y: 160 } })
  await page.mouse.move(0, 0)
  await capture(page, 'brain')

  await button(page, 'Library').click()
  await page.getByRole('gridcell').filter({ hasText: 'Sagittal' }).click()
  await capture(page, 'library')
  await lesions(page, idOf('FLAIR'))
} finally {
  await browser.close()
  await served.stop()
  rmSync(library, { recursive: true, force: true })
}
