import { randomUUID } from 'node:crypto'
import { Hono } from 'hono'
import { z } from 'zod'
import { InputError } from '../../core/errors.ts'
import { withSharers } from '../../library/segmentations.ts'
import { defineFeature, validJson } from '../feature.ts'

const UNDO_MS = 30_000

export default defineFeature(({ library }) => {
  const pending = new Map<string, string[]>()
  async function finish(deletionId: string): Promise<void> {
    const ids = pending.get(deletionId) ?? []
    pending.delete(deletionId)
    await library.eraseDeleted(ids)
  }
  return new Hono()
    .post('/', validJson(z.object({ ids: z.array(z.string()) })), async (c) => {
      const deletionId = randomUUID()
      const ids = c.req.valid('json').ids.flatMap((id) => withSharers(library, id))
      await library.setDeleted(ids, true)
      pending.set(deletionId, ids)
      // What cannot be erased now stays marked, and is erased at the next start.
      setTimeout(() => finish(deletionId).catch(() => {}), UNDO_MS).unref()
      return c.json({ deletionId, undoMs: UNDO_MS })
    })
    .post('/:id/undo', async (c) => {
      const ids = pending.get(c.req.param('id'))
      if (!ids) throw new InputError('This deletion can no longer be undone.')
      pending.delete(c.req.param('id'))
      await library.setDeleted(ids, false)
      return c.json({})
    })
    .post('/:id/finish', async (c) => {
      await finish(c.req.param('id'))
      return c.json({})
    })
})
