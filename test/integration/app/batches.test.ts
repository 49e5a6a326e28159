import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { syntheticHead } from '../../../src/core/brain/demo/scan.ts'
import { withoutNames } from '../../../src/renderer/shell/without-names.ts'
import { writeCohort } from '../../support/cohort.ts'
import { scratchFolder } from '../../support/files.ts'
import { gatesAt } from '../../support/gates.ts'
import { ballImage, saved } from '../../support/scans.ts'
import { serve } from '../../support/service.ts'

test(
  'a batch outlasts a bad subject and two crashes, and resumes',
  { skip: process.platform === 'win32' },
  async () => {
    const [input, out] = [await writeCohort(scratchFolder(), 4), join(scratchFolder(), 'results')]
    const [atFirst, atThird] = gatesAt(join(input, 's1/t1.nii.gz'), join(input, 's3/t1.nii.gz'))
    const first = await serve()
    const { id, jobId } = await first.api.post('batches', { workflow: 'brain', input, out, parameters: {} })
    await atFirst.killAndOpen()
    await atThird.reached()
    expect(await first.api.get('jobs')).toMatchObject([{ id: jobId, status: 'running' }])
    await first.stop('SIGKILL')
    await atThird.killAndOpen()

    const { api } = await serve(first.library)
    const statuses = async () =>
      Object.fromEntries((await api.get(`batches/${id}/summary`)).subjects.map(({ id, status }) => [id, status]))
    expect(await statuses()).toEqual({ broken: 'failed', s1: 'failed', s2: 'done', s3: 'failed', s4: 'waiting' })
    const finishedAt = () => statSync(join(out, 'subjects/s2/labels.nii.gz')).mtimeMs
    const before = finishedAt()
    await api.run(`batches/${id}/resume`)
    expect(await statuses()).toEqual({ broken: 'failed', s1: 'done', s2: 'done', s3: 'done', s4: 'done' })
    expect(finishedAt()).toBe(before)
    expect(readFileSync(join(out, 'results.csv'), 'utf8')).toMatch(/^s4,done,.*White matter/m)
  },
)

/** Runs a brain batch to its end, and resolves to its subjects and its address. */
async function finished(api, cohort) {
  const { id, jobId } = await api.post('batches', {
    workflow: 'brain',
    out: scratchFolder(),
    parameters: {},
    ...cohort,
  })
  await api.until(jobId)
  return { ...(await api.get(`batches/${id}/summary`)), route: `batches/${id}` }
}

test('a subject that takes too long is given up, and the batch goes on', async () => {
  const input = await writeCohort(scratchFolder(), 2)
  gatesAt(...['broken', 's1', 's2'].map((subject) => join(input, subject, 't1.nii.gz')))
  const { api } = await serve()
  const { subjects } = await finished(api, { input, limitMinutes: 0.0001 })
  expect(subjects).toMatchObject(Array(3).fill({ status: 'failed', doubts: ['It took more than 0.0001 minutes.'] }))
})

test('with identity hidden, the reason for a failure names no file', async () => {
  const { api } = await serve()
  const input = scratchFolder()
  for (const name of ['quixotic.nii', 'quixotic.nii.gz']) await saved(join(input, 's1', name), ballImage())
  const [reason] = (await finished(api, { input })).subjects[0].doubts
  expect(reason).toContain('quixotic')
  expect(withoutNames(reason)).toBe('(hidden path): more than one file is (hidden name): (hidden name), (hidden name)')
})

test('a BIDS tree is compared with a derivative, which Review brings along', async () => {
  const { api } = await serve()
  const input = scratchFolder()
  const { images, labels } = syntheticHead([3, 3, 3], ['t1'])
  writeFileSync(join(input, 'dataset_description.json'), '{}')
  await saved(join(input, 'sub-01/anat/sub-01_T1w.nii.gz'), images.t1)
  await saved(join(input, 'derivatives/manual/sub-01/anat/sub-01_dseg.nii.gz'), labels)
  const { subjects, route } = await finished(api, { input, references: join(input, 'derivatives/manual') })
  expect(subjects[0].figures.headings).toContain('Dice')
  const { seriesId } = await api.run(`${route}/subjects/${subjects[0].key}/import`)
  expect(await api.get(`segmentations/of-series/${seriesId}`)).toMatchObject([{ name: 'sub-01_dseg' }, {}])
})
