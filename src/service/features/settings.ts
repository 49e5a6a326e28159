import { Hono } from 'hono'
import { z } from 'zod'
import { jsonFile } from '../../library/json-file.ts'
import { defineFeature, validJson } from '../feature.ts'

const settingsSchema = z.object({ hideIdentity: z.boolean() })

// Kept with the library, because a browser would forget them whenever `serve` gets another port.
export default defineFeature(({ library }) => {
  const settings = jsonFile(library, 'settings.json', settingsSchema, { hideIdentity: false })
  return new Hono()
    .get('/', async (c) => c.json(await settings.read()))
    .put('/', validJson(settingsSchema), async (c) => {
      await settings.change(() => c.req.valid('json'))
      return c.json({})
    })
})
