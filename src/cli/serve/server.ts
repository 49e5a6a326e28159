import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { resolve } from 'node:path'
import { serve } from '@hono/node-server'
import { InputError } from '../../core/errors.ts'
import { defaultLibraryFolder } from '../../service/host.ts'
import { startService } from '../../service/service.ts'
import { guard } from './guard.ts'
import { nodeHost } from './node-host.ts'

export interface ServeOptions {
  port?: number
  library?: string
}

/** Prints the address, and serves until the process is told to stop. */
export async function serveApp({ port = 0, library = defaultLibraryFolder() }: ServeOptions): Promise<void> {
  const service = await startService(resolve(library), nodeHost)
  const token = randomBytes(24).toString('base64url')
  const server = serve({ fetch: guard(token, service.fetch), hostname: '127.0.0.1', port })
  try {
    await once(server, 'listening')
  } catch (error) {
    await service.close()
    throw new InputError(`cannot listen on port ${port}; choose another with --port`, { cause: error })
  }
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`)
  console.error(`Open this address in a browser. The library is ${resolve(library)}. Ctrl+C stops Lamina.`)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => service.close().finally(() => process.exit()))
  }
}
