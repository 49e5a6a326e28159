import { basename } from 'node:path'
import { Hono } from 'hono'
import { InputError } from '../core/errors.ts'
import { Library, MissingItemError } from '../library/library.ts'
import { messageOf } from './errors.ts'
import type { Feature, ServiceContext } from './feature.ts'
import type { Host } from './host.ts'
import { JobQueue } from './jobs/queue.ts'
import { servePage } from './page.ts'

const FEATURES = import.meta.glob<Feature>('./features/*.ts', { eager: true, import: 'default' })

export interface Service {
  fetch(request: Request): Response | Promise<Response>
  /** Stops every job and lets go of the library. */
  close(): Promise<void>
}

/** The page and its API, as one handler that both hosts mount. */
export async function startService(libraryFolder: string, host: Host): Promise<Service> {
  const library = await Library.open(libraryFolder)
  const context: ServiceContext = { library, host, jobs: new JobQueue(library, host) }
  const app = new Hono()
    .use(async (c, next) => {
      await next()
      // Scans and names must not outlive their deletion in a browser's cache.
      if (!c.res.headers.has('cache-control')) c.res.headers.set('cache-control', 'no-store')
      c.res.headers.set('x-content-type-options', 'nosniff')
      c.res.headers.set('referrer-policy', 'no-referrer')
    })
    .onError((error, c) => {
      const status = error instanceof MissingItemError ? 404 : error instanceof InputError ? 400 : 500
      return c.json({ message: messageOf(error) }, status)
    })
  for (const [path, feature] of Object.entries(FEATURES)) app.route(`/api/${basename(path, '.ts')}`, feature(context))
  app.get('*', (c) => servePage(host.pageFolder, c.req.path))
  return {
    fetch: (request) => app.fetch(request),
    async close() {
      await context.jobs.close()
      await library.eraseDeleted().finally(() => library.close())
    },
  }
}
