import { join } from 'node:path'
import { ballImage, ballMask, saved } from '../support/scans.ts'
import { expect, test } from './support/app.ts'

test('imports a folder with its mask', async ({ app }) => {
  await saved(join(app.folder, 'Doe Jane/t1.nii.gz'), ballImage())
  await saved(join(app.folder, 'Doe Jane/labels.nii.gz'), ballMask())
  await app.expectAccessible()
  await app.importPath(join(app.folder, 'Doe Jane'))
  await expect(app.page.getByRole('article', { name: 'labels' })).toContainText('Imported')
  await app.expectAccessible()
})
