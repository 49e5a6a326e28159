import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { InputError } from '../../core/errors.ts'
import {
  channelNameSchema,
  LESION_JOBS,
  lesionParameters,
  MAX_CHANNELS,
  PROBABILITY_MAP,
  trainingParameters,
} from '../../core/lesion/parameters.ts'
import { nameSchema } from '../../library/records.ts'
import type { RequestOf } from '../../native-worker/job.ts'
import type listLesions from '../../native-worker/jobs/list-lesions.ts'
import type previewStrokes from '../../native-worker/jobs/preview-strokes.ts'
import type segmentLesion from '../../native-worker/jobs/segment-lesion.ts'
import type segmentStrokes from '../../native-worker/jobs/segment-strokes.ts'
import type thresholdLesions from '../../native-worker/jobs/threshold-lesions.ts'
import type trainLesion from '../../native-worker/jobs/train-lesion.ts'
import type { StrokeScan } from '../../native-worker/lesion/stroke-scan.ts'
import type { StatedChannel } from '../../native-worker/segmentation/channels.ts'
import { defineFeature, validJson, voxelResponse } from '../feature.ts'
import type { LibraryJob } from '../jobs/library-job.ts'

const id = z.string()
const threshold = lesionParameters.shape.threshold.unwrap()
/** The result lies on the first channel's series. */
const scanSchema = z.object({
  channels: z
    .array(z.object({ seriesId: id, name: channelNameSchema.optional() }))
    .min(1)
    .max(MAX_CHANNELS),
  maskId: id.optional(),
  acceptGaps: z.boolean().optional(),
})
const segmentSchema = scanSchema.extend({ modelId: id, parameters: lesionParameters })
const caseSchema = scanSchema.extend({ labelsId: id })
const trainSchema = z.object({ name: nameSchema, cases: z.array(caseSchema).min(1), parameters: trainingParameters })

type ScanRequest = z.infer<typeof scanSchema>

export default defineFeature(({ library, jobs }) => {
  async function filesOf(
    job: LibraryJob,
    { channels, maskId, acceptGaps }: ScanRequest,
  ): Promise<Omit<StrokeScan, 'key'>> {
    const studies = new Set(channels.map(({ seriesId }) => library.get('series', seriesId).studyId))
    if (studies.size > 1) throw new InputError('The channels of a scan must come from one study.')
    if (new Set(channels.map(({ seriesId }) => seriesId)).size < channels.length) {
      throw new InputError('The same series was chosen for two channels.')
    }
    const sources = channels.map(async ({ seriesId, name }): Promise<StatedChannel> => {
      const { image, modality } = await job.scan(seriesId, acceptGaps)
      return { ...image, name, modality }
    })
    return { channels: await Promise.all(sources), mask: maskId ? await job.labels(maskId) : undefined }
  }

  async function strokeScan(job: LibraryJob, request: ScanRequest): Promise<StrokeScan> {
    const files = await filesOf(job, request)
    const mask = request.maskId && [request.maskId, library.get('segmentation', request.maskId).revision]
    return { ...files, key: JSON.stringify([files.channels, mask]) }
  }

  async function strokesOn(job: LibraryJob, request: ScanRequest & { strokesId: string }) {
    if (library.get('segmentation', request.strokesId).seriesId !== request.channels[0].seriesId) {
      throw new InputError('The strokes were painted on another series.')
    }
    return { scan: await strokeScan(job, request), strokes: await job.labels(request.strokesId) }
  }

  return new Hono()
    .post('/segment', validJson(segmentSchema), (c) => {
      const { modelId, parameters, ...scan } = c.req.valid('json')
      const { seriesId } = scan.channels[0]
      const ticket = jobs.start({ title: LESION_JOBS.segment, seriesId }, async (job) => {
        const [
          {
            channels: [image, ...channels],
            mask,
          },
          model,
          out,
        ] = await Promise.all([filesOf(job, scan), job.model(modelId), job.folder()])
        await job.run<typeof segmentLesion>('segment-lesion', {
          image,
          channels,
          mask,
          model,
          parameters,
          save: ['probabilities'],
          out,
        })
        return job.storeSegmentation(seriesId, out, `Lesions (${library.get('model', modelId).name})`)
      })
      return c.json(ticket)
    })
    .post('/train', validJson(trainSchema), (c) => {
      const { name, cases: chosen, parameters } = c.req.valid('json')
      const ticket = jobs.start({ title: LESION_JOBS.train }, async (job) => {
        const cases: RequestOf<typeof trainLesion>['cases'] = []
        for (const [index, scan] of chosen.entries()) {
          const { key: patient } = library.get('series', scan.channels[0].seriesId).patient
          cases.push({
            patient,
            name: `Case ${index + 1}`,
            ...(await filesOf(job, scan)),
            labels: await job.labels(scan.labelsId),
          })
        }
        const out = join(await job.folder(), 'lesion.model')
        const {
          warnings,
          caseNames: _names,
          ...summary
        } = await job.run<typeof trainLesion>('train-lesion', { cases, parameters, out })
        const model = await job.storeModel(out, { workflow: 'lesion', name, summary })
        return { modelId: model.id, summary, warnings }
      })
      return c.json(ticket)
    })
    .post('/prepare', validJson(scanSchema), async (c) => {
      await jobs.quick(async (job) =>
        job.run<typeof previewStrokes>('preview-strokes', { scan: await strokeScan(job, c.req.valid('json')) }),
      )
      return c.body(null, 204)
    })
    .post('/preview', validJson(scanSchema.extend({ strokesId: id })), async (c) => {
      const voxels = await jobs.quick(async (job) => {
        const { scan, strokes } = await strokesOn(job, c.req.valid('json'))
        const out = join(await job.folder(), 'preview.raw')
        await job.run<typeof previewStrokes>('preview-strokes', { scan, preview: { strokes, out } })
        const { buffer, byteOffset, length } = await readFile(out)
        return new Uint8Array(buffer, byteOffset, length)
      })
      return voxelResponse(voxels)
    })
    .post('/accept', validJson(scanSchema.extend({ strokesId: id, threshold })), (c) => {
      const request = c.req.valid('json')
      const { seriesId } = request.channels[0]
      const ticket = jobs.start({ title: LESION_JOBS.accept, seriesId }, async (job) => {
        const out = await job.folder()
        await job.run<typeof segmentStrokes>('segment-strokes', {
          ...(await strokesOn(job, request)),
          threshold: request.threshold,
          out,
        })
        return job.storeSegmentation(seriesId, out, 'Lesions (from strokes)')
      })
      return c.json(ticket)
    })
    .post('/threshold', validJson(z.object({ segmentationId: id, threshold })), (c) => {
      const request = c.req.valid('json')
      const result = library.get('segmentation', request.segmentationId)
      const { run, labels, seriesId } = result
      if (run?.workflow !== 'lesion') throw new InputError('This segmentation has no lesion probabilities.')
      const ticket = jobs.start({ title: LESION_JOBS.threshold, seriesId }, async (job) => {
        const names = run.maps.map(({ name }) => name).filter((name) => labels.length === 1 || name !== PROBABILITY_MAP)
        const maps = await Promise.all(names.map((name) => library.verifiedPath(result, `${name}.nii.gz`)))
        const out = await job.folder()
        await job.run<typeof thresholdLesions>('threshold-lesions', {
          run,
          labels,
          maps,
          threshold: request.threshold,
          out,
        })
        return job.storeSegmentation(seriesId, out, `${result.name.replace(/ at [\d.]+$/, '')} at ${request.threshold}`)
      })
      return c.json(ticket)
    })
    .get('/list/:id', async (c) =>
      c.json(
        await jobs.quick(async (job) =>
          job.run<typeof listLesions>('list-lesions', await job.labels(c.req.param('id'))),
        ),
      ),
    )
})
