import { basename, dirname, join } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { kneeParameters } from '../../core/knee/parameters.ts'
import { KNEE_LABELS } from '../../core/volume/label-tables.ts'
import { quoted } from '../../core/errors.ts'
import { nameSchema } from '../../library/records.ts'
import { withSharers } from '../../library/segmentations.ts'
import type measureKnee from '../../native-worker/jobs/measure-knee.ts'
import type segmentKnee from '../../native-worker/jobs/segment-knee.ts'
import type trainKnee from '../../native-worker/jobs/train-knee.ts'
import { defineFeature, validJson, validQuery } from '../feature.ts'

const segmentSchema = z.object({
  seriesId: z.string(),
  parameters: kneeParameters,
  /** A segmentation whose bones are kept, so that only the later steps run. */
  bonesId: z.string().optional(),
  /** A segmentation of marks that guide the bones. */
  guideId: z.string().optional(),
  modelId: z.string().optional(),
  acceptGaps: z.boolean().optional(),
})

const trainSchema = z.object({ name: nameSchema, segmentationIds: z.array(z.string()), paths: z.array(z.string()) })

export default defineFeature(({ library, jobs }) =>
  new Hono()
    .post('/segment', validJson(segmentSchema), (c) => {
      const { seriesId, parameters, bonesId, guideId, modelId, acceptGaps } = c.req.valid('json')
      const ticket = jobs.start({ title: 'Knee segmentation', seriesId }, async (job) => {
        const out = await job.folder()
        await job.run<typeof segmentKnee>('segment-knee', {
          ...(await job.scan(seriesId, acceptGaps)),
          laterality: library.get('series', seriesId).laterality,
          bones: bonesId === undefined ? undefined : await job.labels(bonesId),
          guide: guideId === undefined ? undefined : await job.labels(guideId),
          model: modelId && (await job.model(modelId)),
          parameters,
          save: ['prior'],
          out,
        })
        return job.storeSegmentation(seriesId, out, bonesId ? 'Knee (given bones)' : guideId ? 'Knee (guided)' : 'Knee')
      })
      return c.json(ticket)
    })
    .get(
      '/results',
      validQuery(z.object({ segmentationId: z.string(), modelId: z.string().optional() })),
      async (c) => {
        const { segmentationId, modelId } = c.req.valid('query')
        const results = await jobs.quick(
          async (job) =>
            job.run<typeof measureKnee>('measure-knee', {
              labels: await job.labels(segmentationId),
              model: modelId && (await job.model(modelId)),
            }),
          { lane: 'surfaces', signal: c.req.raw.signal, replaces: 'knee results' },
        )
        return c.json(results)
      },
    )
    // An automatic result that nobody has reviewed would only teach the model its own mistakes.
    .get('/cases', (c) =>
      c.json(
        library.list('series').flatMap((series) =>
          library
            .list('segmentation', series.id)
            .filter(({ labels }) => KNEE_LABELS.every(({ value }) => labels.some((label) => label.value === value)))
            .filter(({ origin, reviewed }) => reviewed || origin !== 'automatic')
            .filter(({ id }) => withSharers(library, id).every((other) => id <= other))
            .map((segmentation) => ({ series, segmentation })),
        ),
      ),
    )
    .post('/train', validJson(trainSchema), (c) => {
      const { name, segmentationIds, paths } = c.req.valid('json')
      const ticket = jobs.start({ title: 'Knee training' }, async (job) => {
        const cases = paths.map((path) => ({
          name: quoted(join(basename(dirname(path)), basename(path))),
          labels: { path },
        }))
        for (const [index, id] of segmentationIds.entries()) {
          cases.push({ name: `Library case ${index + 1}`, labels: await job.labels(id) })
        }
        const out = join(await job.folder(), 'knee.model')
        const report = await job.run<typeof trainKnee>('train-knee', { cases, out })
        return {
          report,
          model: await job.storeModel(out, { workflow: 'knee', name, summary: { caseCount: cases.length } }),
        }
      })
      return c.json(ticket)
    }),
)
