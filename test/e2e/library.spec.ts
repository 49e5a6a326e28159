import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { KNEE_LABELS } from '../../src/core/volume/label-tables.ts'
import { readLabelMap } from '../../src/formats/read.ts'
import { imagesOf, writeImages } from '../support/dicom.ts'
import { ballImage, ballMask, saved } from '../support/scans.ts'
import { expect, test } from './support/app.ts'
import { button } from './support/workspace.ts'

const lines = (page) => page.getByRole('row')

/** A patient per name, each with a scan and a mask. */
async function addPatients(app, ...names) {
  for (const [seed, name] of names.entries()) {
    await saved(join(app.folder, name, `${name} t1.nii.gz`), ballImage(seed))
    await saved(join(app.folder, name, `${name} mask.nii.gz`), { ...ballMask(), labels: KNEE_LABELS })
    await app.api.run('imports', { paths: [join(app.folder, name)] })
  }
  await app.page.reload()
  await expect(lines(app.page)).toHaveCount(2 * names.length)
}

test('says at once which scan a mask was guessed onto, and lists a shared mask once', async ({ app }) => {
  const { page } = app
  const folder = join(app.folder, 'Doe')
  for (const [seed, name] of ['t1_mprage', 't2_tse'].entries())
    await saved(join(folder, `${name}.nii`), ballImage(seed))
  await saved(join(folder, 'mask.nii'), ballMask())
  await app.importPath(folder)
  const dialog = page.getByRole('dialog', { name: 'Imported 2 series and 1 segmentation' })
  await expect(dialog.getByRole('row', { name: /mask.nii/ })).toContainText(/On Doe: t\d.*Check that/)
  await button(page, 'Done').click()
  await button(page, 'View').click()
  const listed = page.getByRole('button', { name: /^mask/ })
  await expect(listed).toHaveAttribute('aria-pressed', 'true')
  const other = await page.getByLabel('Series', { exact: true }).locator('option:not(:checked)').textContent()
  await page.getByLabel('Series', { exact: true }).selectOption({ label: other })
  await expect(page.getByRole('navigation', { name: 'Screens' })).toContainText(other)
  await expect(listed).toHaveAttribute('aria-pressed', 'true')
  await expect(page.getByText('Drawn on another series')).toBeHidden()
})

test('imports a folder with its mask, and lists what it left out and why', async ({ app }) => {
  const { page } = app
  const folder = join(app.folder, 'Doe')
  await saved(join(folder, 't1.nii.gz'), ballImage())
  await saved(join(folder, 'labels.nii.gz'), ballMask())
  writeFileSync(join(folder, 'cut.nii.gz'), readFileSync(join(folder, 't1.nii.gz')).subarray(0, 900))
  await app.expectAccessible()
  await app.importPath(folder)
  const dialog = page.getByRole('dialog', { name: 'Imported 1 series and 1 segmentation' })
  await expect(dialog.getByRole('row', { name: /cut.nii.gz/ })).toContainText(/cut short|damaged/)
  await app.expectAccessible()
  await button(page, 'Done').click()
  await expect(page.getByRole('article', { name: 'labels' })).toContainText('Imported')
  const centreGrey = (image) => {
    const context = new OffscreenCanvas(1, 1).getContext('2d')
    context.drawImage(image, -image.naturalWidth / 2, -image.naturalHeight / 2)
    return context.getImageData(0, 0, 1, 1).data[0]
  }
  await expect.poll(() => lines(page).locator('img').evaluate(centreGrey)).toBeGreaterThan(200)
  await app.expectAccessible()

  await app.importPath(folder)
  await expect(page.getByRole('cell', { name: 'already in the library' })).toHaveCount(2)
})

test('imports a dropped folder', async ({ app }) => {
  const { page } = app
  await saved(join(app.folder, 'Dropped/inner/t1.nii.gz'), ballImage())
  const session = await page.context().newCDPSession(page)
  const data = { items: [], files: [join(app.folder, 'Dropped')], dragOperationsMask: 1 }
  const drag = (type) => session.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data })
  await drag('dragEnter')
  await drag('dragOver')
  await expect(page.getByText('Drop to import')).toBeVisible()
  await drag('drop')
  await expect(lines(page)).toContainText(['inner', '40 × 36 × 20'])
  await expect.poll(() => readdirSync(join(app.library, 'work'))).toEqual(['reserve'])
})

test('is searched, sorted and walked by keyboard', async ({ app }) => {
  const { page } = app
  await addPatients(app, 'Müller', 'Adams', 'Zhang')
  await expect(lines(page).first()).toContainText('Zhang')
  await page.getByRole('combobox', { name: 'Sort by' }).click()
  await page.getByRole('option', { name: 'Patient name' }).click()
  await expect(lines(page).first()).toContainText('Adams')

  await page.getByRole('grid').focus()
  await page.keyboard.press('End')
  await expect(page.getByRole('row', { selected: true })).toContainText('Zhang t1')
  await page.keyboard.press('/')
  await page.keyboard.type('muller T1')
  await expect(lines(page)).toContainText(['Müller', 'Müller t1'])
  await expect(page.getByText('1 of 3 series')).toBeVisible()
  await page.keyboard.press('Enter')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('navigation')).toContainText('Müller t1')
})

test('keeps names, notes and reviews through a crash, and shows markup as text', async ({ app }) => {
  await addPatients(app, 'Doe')
  const markup = '<img src=x onerror=alert(1)>'
  async function enter(name, text) {
    await app.page.getByRole('textbox', { name, exact: true }).fill(text)
    await app.page.keyboard.press('Enter')
  }
  await enter('Series name', `<b>T1</b>`)
  await enter('Segmentation name', 'Checked mask')
  await enter('Patient', markup)
  await app.page.getByRole('textbox', { name: 'Notes on the series' }).fill('Moved at the end')
  await app.page.getByRole('checkbox', { name: 'Reviewed' }).click()
  await expect(lines(app.page).last()).toContainText('1 reviewed')
  await expect(app.page.getByRole('img', { name: 'Has notes' })).toBeVisible()

  await app.restart('SIGKILL')
  await expect(lines(app.page)).toContainText([markup, '<b>T1</b>'])
  await expect(app.page.getByRole('textbox', { name: 'Notes on the series' })).toHaveValue('Moved at the end')
  await expect(app.page.getByRole('article', { name: 'Checked mask' }).getByRole('checkbox')).toBeChecked()
})

test('hides identity on every screen, also after a restart', async ({ app }) => {
  await addPatients(app, 'Quixotic')
  await app.page.getByRole('textbox', { name: 'Notes on the series' }).fill('Mr Quixotic')
  await expect(app.page.getByRole('img', { name: 'Has notes' })).toBeVisible()
  await app.page.getByRole('switch', { name: 'Hide patient identity' }).click()
  await expect.poll(() => app.api.get('settings')).toEqual({ hideIdentity: true })
  await app.restart()
  const { page } = app
  await expect(page.getByRole('article')).toBeVisible()
  expect(await page.content()).not.toContain('Quixotic')
  await button(page, 'View').click()
  await expect(button(page, 'Export')).toBeVisible()
  expect(await page.content()).not.toContain('Quixotic')

  await button(page, 'Export').click()
  await app.pick(button(page, 'Browse…'), app.newFolder('For Mr Quixotic'))
  await page.getByRole('radio', { name: 'Left' }).check()
  await page.getByRole('dialog').getByRole('button', { name: 'Export' }).click()
  await expect(page.getByRole('status', { name: 'Exported' })).toContainText('(hidden path)')
  expect(await page.content()).not.toContain('Quixotic')
  await button(page, 'Export another format').click()
  await expect(page.getByRole('textbox', { name: 'Folder' })).toHaveCSS('-webkit-text-security', 'disc')
  await page.keyboard.press('Escape')

  await button(page, 'Library').click()
  const header =
    'ObjectType = Image\nNDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\nElementDataFile = Mr Quixotic.raw\n'
  writeFileSync(join(app.folder, 'half.mhd'), header)
  await app.importPath(join(app.folder, 'half.mhd'))
  await expect(page.getByRole('dialog')).toContainText('its other half, (hidden name), is missing')
  await button(page, 'Done').click()
  const [{ id }] = await app.api.get('series')
  rmSync(join(app.library, 'items', id, 'image.nii'))
  app.allowError(/status of 400/)
  await button(page, 'Open').click()
  await expect(page.getByRole('alert')).toContainText('(hidden name) are damaged')
  expect(await page.content()).not.toContain('Quixotic')
})

test('deletes a patient with undo, or for good', async ({ app }) => {
  const { page } = app
  await addPatients(app, 'Kept', 'Gone')
  async function deleteFirst() {
    await button(page, 'Patient actions').first().click()
    await page.getByRole('menuitem', { name: 'Delete patient' }).click()
    await expect(lines(page)).toHaveCount(2)
  }
  await deleteFirst()
  await app.expectAccessible()
  await button(page, 'Undo').click()
  await expect(lines(page)).toHaveCount(4)
  await expect(button(page, 'Undo')).toBeHidden()
  await deleteFirst()
  await button(page, 'Erase now').click()
  await expect.poll(() => readdirSync(join(app.library, 'items')).length).toBe(2)
  await expect(lines(page).first()).toContainText('Kept')
})

test("an export asks for a knee's side, and before it replaces a file", async ({ app }) => {
  const { page } = app
  await addPatients(app, 'Quixotic')
  const out = app.newFolder('out')
  await button(page, 'Export segmentation').click()
  await app.pick(button(page, 'Browse…'), out)
  await expect(page.getByRole('radio', { name: 'DICOM SEG' })).toBeDisabled()
  await expect(button(page, 'Export')).toBeDisabled()
  await page.getByRole('radio', { name: 'Left' }).click()
  await app.expectAccessible()
  await button(page, 'Export').click()
  await expect(page.getByText('Left side. Not reviewed.')).toBeVisible()
  const [name] = readdirSync(out)
  expect(name).not.toContain('Quixotic')
  const stored = async () => (await readLabelMap({ path: join(out, name) })).map

  await button(page, 'Export another format').click()
  await page.getByRole('radio', { name: 'Right' }).click()
  await button(page, 'Export').click()
  await expect(page.getByText('exists already')).toBeVisible()
  expect(await stored()).toMatchObject({ side: 'left', voxels: ballMask().voxels })
  await button(page, 'Replace').click()
  await expect(page.getByText('Right side.')).toBeVisible()
  expect((await stored()).side).toBe('right')
})

test('names a damaged scan, and repairs it from a backup', async ({ app }) => {
  const { page } = app
  await addPatients(app, 'Doe')
  const backups = app.newFolder('backups')
  async function fromMenu(name) {
    await button(page, 'Menu').click()
    return page.getByRole('menuitem', { name })
  }
  const backUp = await fromMenu('Back up…')
  await app.expectAccessible()
  await app.pick(backUp, backups)
  await expect(page.getByText('Backup saved')).toBeVisible()
  const [{ id }] = await app.api.get('series')
  writeFileSync(join(app.library, 'items', id, 'image.nii'), 'damaged')
  await (await fromMenu('Check for damage')).click()
  await expect(page.getByRole('note')).toContainText('“Doe t1” are damaged')
  await app.pick(await fromMenu('Restore'), join(backups, readdirSync(backups)[0]))
  await expect(page.getByText('1 repaired')).toBeVisible()
  await expect(page.getByRole('note')).toBeHidden()
  await button(page, 'Jobs').click()
  await expect(page.getByRole('dialog')).toContainText('RestoreDone')
  await app.expectAccessible()
})

test('offers a demo, marked as synthetic', async ({ app }) => {
  const { page } = app
  await button(page, 'Demo knee').click()
  await expect(page.getByRole('navigation')).toContainText(/Demo knee.*Synthetic/, { timeout: 120_000 })
  await button(page, 'Library').click()
  await expect(page.getByRole('article', { name: 'True bones and cartilage' })).toBeVisible()
})

test('a series with missing slices needs consent in every workflow, and its descriptions can be hidden', async ({
  app,
}) => {
  const { page } = app
  const images = imagesOf(
    { ...ballImage(), voxels: Int16Array.from(ballImage().voxels) },
    { SeriesDescription: 'T1 of Quixotic', StudyDescription: 'Head of Quixotic' },
  )
  await app.open(writeImages(app.newFolder('dicom'), images.toSpliced(4, 3)))
  for (const [tab, action] of [
    ['Brain', 'Segment brain'],
    ['Knee', 'Segment knee'],
    ['Lesion', 'Start painting'],
  ]) {
    await page.getByRole('tab', { name: tab }).click()
    await expect(button(page, action)).toBeDisabled()
    await page.getByRole('checkbox', { name: 'Segment although slices are missing' }).check()
    await expect(button(page, action)).toBeEnabled()
  }

  await button(page, 'Library').click()
  await expect(page.getByText('Head of Quixotic')).toBeVisible()
  await page.getByRole('switch', { name: 'Hide patient identity' }).click()
  await expect.poll(() => page.content()).not.toContain('Quixotic')
})
