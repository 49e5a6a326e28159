import { Hono } from 'hono'
import { z } from 'zod'
import { labelInfoSchema, labelSchema } from '../../core/volume/labels.ts'
import { nameSchema, notesSchema } from '../../library/records.ts'
import {
  copySegmentation,
  createBlank,
  readLabels,
  readMap,
  saveEdit,
  updateSegmentation,
} from '../../library/segmentations.ts'
import { defineFeature, validJson, validQuery, voxelResponse } from '../feature.ts'

const labelsSchema = z
  .array(labelSchema)
  .refine((labels) => new Set(labels.map(({ value }) => value)).size === labels.length, 'Two labels have one number')
const changesSchema = z
  .object({
    name: nameSchema,
    notes: notesSchema,
    labels: labelsSchema,
    side: labelInfoSchema.shape.side,
    reviewed: z.boolean(),
  })
  .partial()

export default defineFeature(({ library }) =>
  new Hono()
    .get('/of-series/:id', (c) => c.json(library.list('segmentation', c.req.param('id'))))
    .post('/', validJson(z.object({ seriesId: z.string(), name: nameSchema, labels: labelsSchema })), async (c) => {
      const { seriesId, name, labels } = c.req.valid('json')
      return c.json(await createBlank(library, seriesId, name, labels))
    })
    .patch('/:id', validJson(changesSchema), async (c) =>
      c.json(await updateSegmentation(library, c.req.param('id'), c.req.valid('json'))),
    )
    .post('/:id/copy', validJson(z.object({ name: nameSchema, seriesId: z.string() }).partial()), async (c) =>
      c.json(await copySegmentation(library, c.req.param('id'), c.req.valid('json'))),
    )
    .post('/:id/edits', async (c) => c.json(await saveEdit(library, c.req.param('id'), await c.req.arrayBuffer())))
    .get('/:id/voxels', validQuery(z.object({ onto: z.string().optional() })), async (c) =>
      voxelResponse((await readLabels(library, c.req.param('id'), c.req.valid('query').onto)).voxels),
    )
    .get('/:id/maps/:name', async (c) =>
      voxelResponse((await readMap(library, c.req.param('id'), c.req.param('name'))).voxels),
    ),
)
