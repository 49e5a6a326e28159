import { extname } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { modelPath } from '../../library/models.ts'
import { workflowSchema } from '../../library/records.ts'
import { copyDurably, deliver } from '../deliver.ts'
import { defineFeature, validJson, validQuery } from '../feature.ts'

// Training and importing are routes of the workflows, which alone can read their models.
export default defineFeature(({ library }) =>
  new Hono()
    .get('/', validQuery(z.object({ workflow: workflowSchema })), (c) =>
      c.json(library.list('model', c.req.valid('query').workflow)),
    )
    .post('/:id/export', validJson(z.object({ folder: z.string() })), async (c) => {
      const model = library.get('model', c.req.param('id'))
      const source = await modelPath(library, model)
      const destination = { ...c.req.valid('json'), name: model.name, extension: extname(source) }
      return c.json({ path: await deliver(library, destination, (path) => copyDurably(source, path)) })
    }),
)
