import { readdir, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { inNaturalOrder } from '../../core/natural-order.ts'
import { defineFeature, validJson } from '../feature.ts'
import { pickRequestSchema } from '../host.ts'

async function listFolder(folder: string): Promise<{ name: string; path: string; isFolder: boolean }[]> {
  const visible = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => !name.startsWith('.'))
  const entries = await Promise.all(
    visible.map(async (entry) => {
      const path = join(folder, entry.name)
      const target = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry
      return { name: entry.name, path, isFolder: target.isDirectory() }
    }),
  )
  return entries.sort((a, b) => Number(b.isFolder) - Number(a.isFolder) || inNaturalOrder(a.name, b.name))
}

// Paths travel in bodies, never in addresses, since they may hold a patient's name.
export default defineFeature(({ host }) =>
  new Hono()
    .post('/pick', validJson(pickRequestSchema), async (c) =>
      c.json({ paths: (await host.pickPaths?.(c.req.valid('json'))) ?? null }),
    )
    .post('/list', validJson(z.object({ path: z.string() })), async (c) => {
      const path = resolve(homedir(), c.req.valid('json').path.replace(/^~(?=$|[\\/])/, '.'))
      const found = await stat(path).catch(() => undefined)
      const file = found?.isFile() ? path : undefined
      const folder = file ? dirname(path) : path
      const entries = await listFolder(folder).catch(() => null)
      return c.json({ folder, file, parent: dirname(folder), entries })
    }),
)
