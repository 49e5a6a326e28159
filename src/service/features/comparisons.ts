import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { metricsIn } from '../../core/metrics/definitions.ts'
import { columnOf } from '../../formats/columns.ts'
import { LABELS_FILE } from '../../library/item-folder.ts'
import type compare from '../../native-worker/jobs/compare.ts'
import type consensus from '../../native-worker/jobs/consensus.ts'
import type mesh from '../../native-worker/jobs/mesh.ts'
import { defineFeature, validJson } from '../feature.ts'
import { pairsSchema } from '../label-pairs.ts'

const pairs = pairsSchema.optional()
const compareSchema = z.object({
  reference: z.string(),
  test: z.string(),
  pairs,
  lesions: z.boolean(),
  skipThickness: z.boolean().optional(),
})
const meshSchema = z.object({ id: z.string(), reference: z.string().optional(), pairs })
const consensusSchema = z.object({
  ids: z.array(z.string()).min(3),
  /** The series to keep the consensus under. The first segmentation must be one of its own. */
  storeOn: z.string().optional(),
})

/** Enough for the folds of a brain, and few enough to turn on software GL. */
const TRIANGLES = 200_000

export default defineFeature(({ jobs }) =>
  new Hono()
    .post('/figures', validJson(compareSchema), async (c) => {
      const { reference, test, ...options } = c.req.valid('json')
      const { labels, unscaled, warnings } = await jobs.quick(
        async (job) => {
          const [a, b] = await Promise.all([job.labels(reference), job.labels(test)])
          return job.run<typeof compare>('compare', { reference: a, test: b, ...options })
        },
        options.skipThickness ? {} : { lane: 'surfaces', signal: c.req.raw.signal, replaces: 'thickness' },
      )
      const columns = metricsIn(labels).map((metric) => columnOf(metric, unscaled))
      return c.json({
        columns: columns.map(({ key, title, unit, group, definition }) => ({ key, title, unit, group, definition })),
        labels: labels.map((row) => ({
          ...row,
          cells: Object.fromEntries(columns.map(({ key, text }) => [key, text(row)])),
        })),
        warnings,
      })
    })
    .post('/meshes', validJson(meshSchema), (c) => {
      const { id, reference, pairs } = c.req.valid('json')
      return jobs.quick(
        async (job) => {
          const out = join(await job.folder(), 'meshes')
          const sources = {
            labels: await job.labels(id),
            reference: reference ? await job.labels(reference) : undefined,
          }
          await job.run<typeof mesh>('mesh', { ...sources, pairs, triangles: TRIANGLES, out })
          return c.body(await readFile(out))
        },
        { lane: 'surfaces', signal: c.req.raw.signal, replaces: 'meshes' },
      )
    })
    .post('/consensus', validJson(consensusSchema), async (c) => {
      const { ids, storeOn } = c.req.valid('json')
      const result = await jobs.quick(async (job) => {
        const segmentations = await Promise.all(ids.map((id) => job.labels(id)))
        const folder = await job.folder()
        const out = storeOn && join(folder, LABELS_FILE)
        const agreement = await job.run<typeof consensus>('consensus', { segmentations, out })
        const stored = storeOn ? await job.storeSegmentation(storeOn, folder, `Consensus of ${ids.length}`) : undefined
        return { ...agreement, stored }
      })
      return c.json(result)
    }),
)
