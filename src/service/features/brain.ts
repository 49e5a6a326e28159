import { Hono } from 'hono'
import { z } from 'zod'
import {
  BRAIN_JOB_TITLE,
  BRAIN_MAPS,
  brainParametersSchema,
  parametersInUse,
  type BrainParameters,
} from '../../core/brain/parameters.ts'
import type { Segmentation } from '../../library/records.ts'
import type segmentBrain from '../../native-worker/jobs/segment-brain.ts'
import { defineFeature, validJson } from '../feature.ts'
import type { LibraryJob } from '../jobs/library-job.ts'

const segmentSchema = z.object({
  seriesId: z.string(),
  /** Other series of the same head. */
  channelIds: z.array(z.string()).default([]),
  maskId: z.string().optional(),
  modelId: z.string().optional(),
  acceptGaps: z.boolean().optional(),
  maps: z.array(z.enum(BRAIN_MAPS)).default([]),
  /** A result for each set of parameters. */
  runs: z.array(brainParametersSchema).min(1).max(2),
})

function nameOf(parameters: BrainParameters, saySmoothing: boolean): string {
  const { method, beta, weight } = parametersInUse(parameters)
  const smoothing = beta === undefined ? `weight ${weight}` : `beta ${beta}`
  return `${parameters.wholeHead ? 'Head' : 'Brain'} (${method}${saySmoothing ? `, ${smoothing}` : ''})`
}

async function segment(job: LibraryJob, request: z.infer<typeof segmentSchema>): Promise<Segmentation[]> {
  const { seriesId, channelIds, maskId, modelId, acceptGaps, maps, runs } = request
  const inputs = {
    ...(await job.scan(seriesId, acceptGaps)),
    channels: await Promise.all(channelIds.map(async (id) => (await job.scan(id, acceptGaps)).image)),
    mask: maskId === undefined ? undefined : await job.labels(maskId),
    model: modelId && (await job.model(modelId)),
  }
  const results: Segmentation[] = []
  for (const [index, parameters] of runs.entries()) {
    const out = await job.folder()
    await job.run<typeof segmentBrain>(
      'segment-brain',
      { ...inputs, parameters, save: maps, out },
      index / runs.length,
      (index + 1) / runs.length,
    )
    results.push(await job.storeSegmentation(seriesId, out, nameOf(parameters, runs.length > 1)))
  }
  return results
}

export default defineFeature(({ jobs }) =>
  new Hono().post('/segment', validJson(segmentSchema), (c) => {
    const request = c.req.valid('json')
    return c.json(jobs.start({ title: BRAIN_JOB_TITLE, seriesId: request.seriesId }, (job) => segment(job, request)))
  }),
)
