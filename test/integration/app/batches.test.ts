import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { killSolvers } from '../../../scripts/served.ts'
import { writeCohort } from '../../support/cohort.ts'
import { scratchFolder } from '../../support/files.ts'
import { serve } from '../../support/service.ts'

test(
  'a batch outlasts a bad subject and two crashes, and resumes',
  { skip: process.platform === 'win32' },
  async () => {
    const first = await serve()
    const [input, out] = [await writeCohort(scratchFolder(), 4), join(scratchFolder(), 'results')]
    const { id, jobId } = await first.api.post('batches', { workflow: 'brain', input, out, parameters: {} })
    const reached = (subjects) =>
      first.api.until(jobId, ({ progress, status }) => status === 'failed' || progress.fraction > subjects / 5)
    await reached(1)
    killSolvers(first)
    expect((await reached(3)).status).toBe('running')
    await first.stop('SIGKILL')

    const { api } = await serve(first.library)
    const statuses = async () =>
      Object.fromEntries((await api.get(`batches/${id}/summary`)).subjects.map(({ id, status }) => [id, status]))
    expect(await statuses()).toMatchObject({ broken: 'failed', s2: 'done', s4: 'waiting' })
    const finishedAt = () => statSync(join(out, 'subjects/s2/labels.nii.gz')).mtimeMs
    const before = finishedAt()
    await api.run(`batches/${id}/resume`)
    expect(await statuses()).toEqual({ broken: 'failed', s1: 'done', s2: 'done', s3: 'done', s4: 'done' })
    expect(finishedAt()).toBe(before)
    expect(readFileSync(join(out, 'results.csv'), 'utf8')).toMatch(/^s4,done,.*White matter/m)
  },
)
