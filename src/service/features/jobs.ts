import { setTimeout as delay } from 'node:timers/promises'
import { Hono } from 'hono'
import { defineFeature } from '../feature.ts'

const LEAST_INTERVAL_MS = 50

export default defineFeature(({ jobs }) =>
  new Hono()
    .get('/', (c) => c.json(jobs.states()))
    .get('/stream', (c) => {
      let news = Promise.resolve()
      // A line of JSON with all jobs after each change. It is made only when asked for, so a page that has gone,
      // which Electron does not report, leaves nothing running.
      const lines = new ReadableStream<Uint8Array>(
        {
          async pull(controller) {
            await news
            news = jobs.changed().then(() => delay(LEAST_INTERVAL_MS))
            controller.enqueue(Buffer.from(JSON.stringify(jobs.states()) + '\n'))
          },
        },
        { highWaterMark: 0 },
      )
      return c.body(lines, 200, { 'content-type': 'application/x-ndjson' })
    })
    .get('/:id/result', async (c) => c.json({ result: await jobs.resultOf(c.req.param('id')) }))
    .post('/:id/cancel', (c) => {
      jobs.cancel(c.req.param('id'))
      return c.json({})
    }),
)
