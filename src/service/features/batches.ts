import { hash, randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { InputError } from '../../core/errors.ts'
import { PLANES } from '../../core/pictures/slice-picture.ts'
import { structureTable } from '../../formats/cohort-table.ts'
import { jsonFile } from '../../library/json-file.ts'
import { MissingItemError } from '../../library/library.ts'
import type { BatchSummary, default as summaryJob } from '../../native-worker/jobs/batch-summary.ts'
import { adoptSubject, cohortSchema, runCohort } from '../cohort.ts'
import { refuseLibraryFolder } from '../deliver.ts'
import { defineFeature, validJson } from '../feature.ts'
import type { JobTicket } from '../jobs/queue.ts'
import { inAppTerms } from '../wording.ts'

const batchSchema = cohortSchema.extend({ id: z.string(), createdAt: z.string() })

/** A cohort in the queue. What is done of it is recorded in its folder of results, as with `lamina batch`. */
export type Batch = z.infer<typeof batchSchema>

export default defineFeature(({ library, jobs }) => {
  const batches = jsonFile(library, 'batches.json', z.array(batchSchema), [])
  /** The subject that each batch is working on, whose folder says "failed" until it is done. */
  const underWay = new Map<string, string>()
  const jobIds = new Map<string, string>()
  /** As last shown, so that a picture or a subject is asked for by its key, not by a path. */
  const summaries = new Map<string, BatchSummary>()

  async function batchOf(id: string): Promise<Batch> {
    const batch = (await batches.read()).find((batch) => batch.id === id)
    if (!batch) throw new MissingItemError('This batch is no longer in the queue.')
    return batch
  }
  function subjectOf(id: string, key: string): BatchSummary['subjects'][number] {
    const subject = summaries.get(id)?.subjects.find((subject) => keyOf(subject) === key)
    if (!subject) throw new MissingItemError('This subject is no longer in the batch.')
    return subject
  }
  function start({ id, createdAt: _createdAt, ...cohort }: Batch): JobTicket<void> {
    const ticket = jobs.start({ title: 'Batch', lane: 'cohort' }, (job) =>
      runCohort(job, cohort, (subjectId) => underWay.set(id, subjectId)).finally(() => underWay.delete(id)),
    )
    jobIds.set(id, ticket.jobId)
    return ticket
  }

  return new Hono()
    .get('/', async (c) => c.json((await batches.read()).map((batch) => ({ ...batch, jobId: jobIds.get(batch.id) }))))
    .post('/', validJson(cohortSchema), async (c) => {
      const cohort = c.req.valid('json')
      const references = cohort.references && resolve(cohort.references)
      const paths = { input: resolve(cohort.input), references, out: resolve(cohort.out) }
      const batch = { ...cohort, ...paths, id: randomUUID(), createdAt: new Date().toISOString() }
      if (!existsSync(batch.input)) throw new InputError(`${batch.input}: no such file or folder`)
      await refuseLibraryFolder(library, batch.out)
      await batches.change((others) => [...others, batch])
      return c.json({ ...start(batch), id: batch.id })
    })
    .post('/:id/resume', async (c) => c.json(start(await batchOf(c.req.param('id')))))
    .delete('/:id', async (c) => {
      const id = c.req.param('id')
      jobs.cancel(jobIds.get(id) ?? '')
      summaries.delete(id)
      await batches.change((all) => all.filter((batch) => batch.id !== id))
      return c.json({})
    })
    .get('/:id/summary', async (c) => {
      const { id, out } = await batchOf(c.req.param('id'))
      if (!existsSync(join(out, 'batch.json'))) return c.json(null)
      const summary = await jobs.quick((job) => job.run<typeof summaryJob>('batch-summary', { out }))
      summaries.set(id, summary)
      const subjects = summary.subjects.map(({ folder, ...subject }) => {
        const planes =
          subject.status === 'done' ? PLANES.filter(({ name }) => existsSync(join(folder, `${name}.png`))) : []
        const running = subject.status !== 'done' && subject.id === underWay.get(id)
        const state = running ? { status: 'running' as const, doubts: [] as string[] } : subject
        return {
          id: subject.id,
          status: state.status,
          doubts: state.doubts.map(inAppTerms),
          figures: structureTable([subject]),
          key: keyOf(subject),
          planes: planes.map(({ name }) => name),
        }
      })
      return c.json({ ...summary, subjects })
    })
    .get('/:id/subjects/:key/:plane{[a-z]+}', async (c) => {
      const { id, key, plane } = c.req.param()
      return c.body(await readFile(join(subjectOf(id, key).folder, `${plane}.png`)), 200, {
        'content-type': 'image/png',
      })
    })
    .post('/:id/subjects/:key/import', async (c) => {
      const { id, key } = c.req.param()
      const [batch, subject] = [await batchOf(id), subjectOf(id, key)]
      return c.json(jobs.start({ title: 'Import', lane: 'files' }, (job) => adoptSubject(library, job, batch, subject)))
    })
})

/** A subject's name may be a patient's, and so stays out of addresses. */
function keyOf({ id }: { id: string }): string {
  return hash('sha256', id).slice(0, 16)
}
