import { existsSync } from 'node:fs'
import { Hono } from 'hono'
import { z } from 'zod'
import { EXPORT_FORMATS, exportFormatSchema, exportOptionsSchema } from '../../core/export-options.ts'
import { labelInfoSchema } from '../../core/volume/labels.ts'
import { nameSchema } from '../../library/records.ts'
import { readDicomHeaders } from '../../library/series.ts'
import type exportJob from '../../native-worker/jobs/export.ts'
import { destinationPath } from '../deliver.ts'
import { defineFeature, validJson } from '../feature.ts'
import { pairsSchema } from '../label-pairs.ts'
import { inAppTerms } from '../wording.ts'

const targetSchema = z.object({ format: exportFormatSchema, folder: z.string().min(1), name: nameSchema })
const requestSchema = targetSchema.extend({
  segmentationId: z.string(),
  /** A segmentation to compare with, in a report or table. */
  referenceId: z.string().optional(),
  pairs: pairsSchema.optional(),
  side: labelInfoSchema.shape.side,
  options: exportOptionsSchema.partial().optional(),
  overwrite: z.boolean().optional(),
})

export default defineFeature(({ library, jobs }) => {
  const pathOf = (target: z.infer<typeof targetSchema>): Promise<string> =>
    destinationPath(library, { ...target, extension: EXPORT_FORMATS[target.format].extension })

  return new Hono()
    .post('/target', validJson(targetSchema), async (c) => {
      const path = await pathOf(c.req.valid('json'))
      return c.json({ path, exists: existsSync(path) })
    })
    .post('/', validJson(requestSchema), async (c) => {
      const { segmentationId, referenceId, pairs, side, format, options, overwrite } = c.req.valid('json')
      const out = await pathOf(c.req.valid('json'))
      const segmentation = library.get('segmentation', segmentationId)
      const series = library.get('series', segmentation.seriesId)
      const { modality, invertedDisplay, lossy } = series
      const warnings = [...new Set([...series.gaps, ...series.warnings, ...segmentation.warnings])]
      const ticket = jobs.start({ title: 'Export', lane: 'files' }, async (job) => {
        const dicom = await readDicomHeaders(library, series)
        const result = await job.run<typeof exportJob>('export', {
          labels: await job.labels(segmentationId),
          source: await job.image(series.id),
          facts: { dicom, modality, warnings, invertedDisplay, lossy },
          patientName: series.patient.name,
          run: segmentation.run ?? segmentation.sourceRun,
          reference: referenceId ? await job.labels(referenceId) : undefined,
          pairs,
          info: side && { side },
          format,
          options,
          out,
          overwrite,
        })
        return { ...result, warnings: result.warnings.map(inAppTerms), path: out }
      })
      return c.json(ticket)
    })
})
