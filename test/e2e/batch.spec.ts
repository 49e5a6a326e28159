import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { writeCohort } from '../support/cohort.ts'
import { expect, test } from './support/app.ts'
import { button } from './support/workspace.ts'

test('runs a cohort, shows the failed subject first, and opens another for review', async ({ app }) => {
  const { page } = app
  const [input, out] = [await writeCohort(app.newFolder('cohort'), 2), app.newFolder('results')]
  await button(page, 'Batch').click()
  await button(page, 'New batch…').click()
  await app.pick(button(page, 'Folder…'), input)
  await app.pick(button(page, 'Browse…').last(), out)
  await app.expectAccessible()
  await button(page, 'Start').click()
  await expect(page.getByText('2 of 3 done, 1 failed')).toBeVisible({ timeout: 120_000 })
  await expect(page.getByRole('article').first()).toContainText(/^brokenfailed.*t1.nii.gz/)
  const subject = page.getByRole('article', { name: 's1' })
  await expect
    .poll(() =>
      subject
        .getByRole('img')
        .first()
        .evaluate((image) => image.naturalWidth),
    )
    .toBeGreaterThan(100)
  await app.expectAccessible()
  expect(existsSync(join(out, 'results.csv'))).toBe(true)

  await expect(
    subject
      .getByRole('row', { name: /White matter/ })
      .getByRole('cell')
      .last(),
  ).toHaveText(/^0\.[89]\d\d$/)
  await expect(page.getByRole('table').first()).toContainText(/Mean ± SD of 2 subjects.*Dice.*0\.\d{3} ± 0\.\d{3}/)

  await subject.getByRole('button', { name: 'Review' }).click()
  await expect(page.getByRole('navigation', { name: 'Screens' })).toContainText('s1')
  const [{ id }] = await app.api.get('series')
  const names = (await app.api.get(`segmentations/of-series/${id}`)).map(({ name }) => name)
  expect(names).toEqual(['mask', 'labels', 'Brain (em-mf)'])
})
