import { Hono } from 'hono'
import { z } from 'zod'
import { ARCHIVE_EXTENSION, restoreArchive, writeArchive } from '../../library/archive.ts'
import { damaged } from '../../library/item-folder.ts'
import { isIntact, itemsOf } from '../../library/integrity.ts'
import { deliver } from '../deliver.ts'
import { defineFeature, validJson } from '../feature.ts'
import type { LibraryJob } from '../jobs/library-job.ts'

/** Reports a fraction, and is where a cancellation takes effect. */
const stepOf = (job: LibraryJob, stage: string) => (fraction: number) => {
  job.signal.throwIfAborted()
  job.report({ fraction, stage })
}

export default defineFeature(({ library, jobs }) => {
  /** From the last check. */
  const damage = new Map<string, string>()
  return new Hono()
    .get('/notices', (c) => {
      const listed = [...damage].filter(([id]) => library.find(id)?.deleted === false)
      return c.json([...library.notices, ...listed.map(([, message]) => message)])
    })
    .post('/', validJson(z.object({ folder: z.string(), seriesIds: z.array(z.string()).optional() })), (c) => {
      const { folder, seriesIds } = c.req.valid('json')
      const name = `lamina-${seriesIds ? 'study' : 'backup'}-${new Date().toLocaleDateString('sv')}`
      const ticket = jobs.start({ title: seriesIds ? 'Study file' : 'Backup', lane: 'files' }, async (job) => {
        let problems: string[] = []
        const path = await deliver(library, { folder, name, extension: ARCHIVE_EXTENSION }, async (partial) => {
          problems = await writeArchive(library, itemsOf(library, seriesIds), partial, stepOf(job, 'Copying'))
        })
        return { path, problems }
      })
      return c.json(ticket)
    })
    .post('/restore', validJson(z.object({ path: z.string() })), (c) => {
      const ticket = jobs.start({ title: 'Restore', lane: 'files' }, async (job) => {
        const report = await restoreArchive(
          library,
          c.req.valid('json').path,
          await job.folder(),
          stepOf(job, 'Restoring'),
        )
        for (const id of report.repairedIds) damage.delete(id)
        return { ...report, repaired: report.repairedIds.length }
      })
      return c.json(ticket)
    })
    .post('/check', (c) => {
      const ticket = jobs.start({ title: 'Check', lane: 'files' }, async (job) => {
        const items = itemsOf(library)
        damage.clear()
        for (const [index, item] of items.entries()) {
          stepOf(job, 'Reading every file')(index / items.length)
          const intact = await library.inTurn(item.id, async () => {
            const current = library.find(item.id)
            return !current || isIntact(library.pathOf(item.id), current)
          })
          if (!intact) damage.set(item.id, damaged(item).message)
        }
        return { checked: items.length, problems: [...damage.values()] }
      })
      return c.json(ticket)
    })
})
