import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { lamina, LAMINA } from '../support/cli.ts'
import { scratchFolder } from '../support/files.ts'
import { gatesAt } from '../support/gates.ts'
import { ballImage, ballMask, saved } from '../support/scans.ts'

const root = mkdtempSync(join(tmpdir(), 'lamina-test-'))
const [cohort, model] = [join(root, 'cohort'), join(root, 'ball.model')]
const batch = (input, out, ...options) => ['batch', 'lesion', input, '--model', model, '--out', out, ...options]
const rowsIn = (out) => parse(readFileSync(join(out, 'results.csv')), { bom: true, columns: true })
const statuses = (out) => rowsIn(out).map(({ subject, status }) => `${subject} ${status}`)
const ALL_DONE = ['s1 done', 's2 done', 's3 done', 's10 done']

beforeAll(async () => {
  for (const number of [1, 2, 3, 10]) {
    await saved(join(cohort, `s${number}`, 't1.nii.gz'), ballImage(number))
    await saved(join(cohort, `s${number}`, 'labels.nii.gz'), ballMask(number === 3 ? 5 : 14))
  }
  const { status, stderr } = lamina('train', 'lesion', join(cohort, 's1'), join(cohort, 's2'), '--out', model)
  if (status !== 0) throw new Error(stderr)
})
afterAll(() => rmSync(root, { recursive: true }))

/** Starts a batch, and resolves once it waits at its second subject. */
async function underWay(out) {
  const [gate] = gatesAt(join(cohort, 's2/t1.nii.gz'))
  const child = spawn(process.execPath, [LAMINA, ...batch(cohort, out)])
  const ended = once(child, 'exit')
  await gate.reached()
  return { child, ended, gate }
}

test('a bad subject does not stop the rest, doubtful ones come first, and names stay text', async () => {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'broken.nii.gz'), 'not an image')
  const rows = [
    'subject,age,t1,reference',
    `good,61,${cohort}/s1/t1.nii.gz,${cohort}/s1/labels.nii.gz`,
    'broken,62,broken.nii.gz,',
    `=A1/../<b>,63,${cohort}/s3/t1.nii.gz,${cohort}/s3/labels.nii.gz`,
    `lost reference,64,${cohort}/s2/t1.nii.gz,absent.nii.gz`,
  ]
  writeFileSync(join(folder, 'list.csv'), rows.join('\n'))
  const out = join(folder, 'out')
  const { status, stdout } = lamina(...batch(join(folder, 'list.csv'), out, '--json'))
  expect(status).toBe(1)
  const { subjects } = JSON.parse(stdout)
  expect(subjects.map(({ id }) => id)).toEqual(['broken', '=A1/../<b>', 'lost reference', 'good'])
  expect(subjects[0].doubts[0]).toContain('broken.nii.gz')
  expect(subjects[1].folder).toMatch(/out.subjects.A1-b-\w{8}$/)
  expect(existsSync(join(subjects[1].folder, 'axial.png'))).toBe(true)
  expect(statuses(out)).toEqual(['good done', 'broken failed', "'=A1/../<b> done", 'lost reference done'])
  expect(Number(rowsIn(out)[0].dice)).toBeGreaterThan(0.9)
  expect(readFileSync(join(out, 'review.html'), 'utf8')).toContain('=A1/../&lt;b&gt;')
})

test('a killed run resumes, and other settings do not mix with its results', async () => {
  const out = scratchFolder()
  const { child, ended, gate } = await underWay(out)
  child.kill('SIGKILL')
  await ended
  await gate.killAndOpen()
  const finishedAt = () => statSync(join(out, 'subjects/s1/labels.nii.gz')).mtimeMs
  const before = finishedAt()
  expect(lamina(...batch(cohort, out))).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('1 of 4 subjects were done earlier'),
  })
  expect([finishedAt(), statuses(out)]).toEqual([before, ALL_DONE])
  expect(lamina(...batch(cohort, out, '--modality', 'CT'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('other settings'),
  })
})

test('a solver that dies costs one subject, which the next run makes up', async () => {
  const out = scratchFolder()
  const { ended, gate } = await underWay(out)
  await gate.killAndOpen()
  expect(await ended).toEqual([1, null])
  expect(rowsIn(out).filter(({ status }) => status === 'done')).toHaveLength(3)
  expect(lamina(...batch(cohort, out)).stderr).toContain('3 of 4 subjects were done earlier')
  expect(statuses(out)).toEqual(ALL_DONE)
})

test('a subject that takes too long is given up', () => {
  gatesAt(join(cohort, 's1/t1.nii.gz'), join(cohort, 's3/t1.nii.gz'))
  const { status, stderr } = lamina(...batch(cohort, scratchFolder(), '--timeout', 0.0001, '--shard', '1/2'))
  expect([status, stderr.match(/took more than/g).length]).toEqual([1, 2])
})

test('shards of a BIDS tree merge into one table, which names what is missing or has changed', async () => {
  const [bids, out] = [scratchFolder(), scratchFolder()]
  writeFileSync(join(bids, 'dataset_description.json'), '{}')
  await saved(join(bids, 'sub-01/anat/sub-01_T1w.nii.gz'), ballImage())
  await saved(join(bids, 'sub-01/anat/sub-01_FLAIR.nii.gz'), ballImage())
  for (const run of [1, 2]) await saved(join(bids, `sub-02/ses-a/anat/sub-02_ses-a_run-${run}_T1w.nii`), ballImage(run))
  await saved(join(bids, 'derivatives/manual/sub-01/anat/sub-01_dseg.nii.gz'), ballMask(14))
  const shard = (index) =>
    lamina(...batch(bids, out, '--references', join(bids, 'derivatives/manual'), '--shard', `${index}/2`))

  expect([shard(2).status, lamina('batch', 'merge', out).status]).toEqual([0, 1])
  expect(statuses(out)).toEqual(['sub-01 waiting', 'sub-02_ses-a_run-1 done', 'sub-02_ses-a_run-2 waiting'])
  expect([shard(1).status, lamina('batch', 'merge', out).status]).toEqual([0, 0])
  expect(rowsIn(out).map(({ dice }) => dice > 0.9)).toEqual([true, false, false])
  await saved(join(bids, 'sub-01/anat/sub-01_T1w.nii.gz'), ballImage(500))
  expect(shard(1).stderr).toMatch(/1 of 2 subjects were done earlier.*sub-01: done/s)
})

test("a folder of other files is not written into, and a shard's number must make sense", () => {
  const out = scratchFolder()
  mkdirSync(join(out, 'thesis'))
  expect(lamina(...batch(cohort, out))).toMatchObject({ status: 1, stderr: expect.stringContaining('is not empty') })
  expect(lamina(...batch(cohort, out, '--shard', '0/2')).status).toBe(2)
})
