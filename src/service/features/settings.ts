import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import { defineFeature, validJson } from '../feature.ts'

const settingsSchema = z.object({ hideIdentity: z.boolean().default(false) })

export type Settings = z.infer<typeof settingsSchema>

// Kept with the library, because a browser would forget them whenever `serve` gets another port.
export default defineFeature(({ library }) => {
  const path = join(library.folder, 'settings.json')
  const read = async (): Promise<Settings> => settingsSchema.parse(JSON.parse(await readFile(path, 'utf8')))
  return new Hono()
    .get('/', async (c) => c.json(await read().catch(() => settingsSchema.parse({}))))
    .put('/', validJson(settingsSchema), async (c) => {
      await library.inTurn('settings', () => writeFileAtomically(path, JSON.stringify(c.req.valid('json'))))
      return c.json({})
    })
})
