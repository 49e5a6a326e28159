import { extname, parse } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { modelPath } from '../../library/models.ts'
import { workflowSchema } from '../../library/records.ts'
import type describeModel from '../../native-worker/jobs/describe-model.ts'
import { copyDurably, deliver } from '../deliver.ts'
import { defineFeature, validJson, validQuery } from '../feature.ts'

// Training is a route of each workflow.
export default defineFeature(({ library, jobs }) =>
  new Hono()
    .get('/', validQuery(z.object({ workflow: workflowSchema })), (c) =>
      c.json(library.list('model', c.req.valid('query').workflow)),
    )
    .post('/', validJson(z.object({ workflow: workflowSchema, path: z.string() })), async (c) => {
      const { workflow, path } = c.req.valid('json')
      const model = await jobs.quick(async (job) => {
        const summary = await job.run<typeof describeModel>('describe-model', { workflow, path })
        return job.storeModel(path, { workflow, name: parse(path).name, summary })
      })
      return c.json({ id: model.id })
    })
    .post('/:id/export', validJson(z.object({ folder: z.string() })), async (c) => {
      const model = library.get('model', c.req.param('id'))
      const source = await modelPath(library, model)
      const destination = { ...c.req.valid('json'), name: model.name, extension: extname(source) }
      return c.json({ path: await deliver(library, destination, (path) => copyDurably(source, path)) })
    }),
)
