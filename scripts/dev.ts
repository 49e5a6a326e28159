// The app in a browser, on a library of its own. The page updates, and the service restarts, on each save.
import { randomBytes } from 'node:crypto'
import { getRequestListener } from '@hono/node-server'
import react from '@vitejs/plugin-react'
import { proxy } from 'hono/proxy'
import { build, createServer, type Plugin } from 'vite'
import { guard } from '../src/cli/serve/guard.ts'
import { NONCE_PLACEHOLDER } from '../src/service/page.ts'
import { startServe, type Served } from './served.ts'

const LIBRARY = 'out/dev-library'
const token = randomBytes(24).toString('base64url')
let running: Served | undefined
let served = Promise.resolve()
process.on('exit', () => running?.process.kill())

const restartService: Plugin = {
  name: 'restart-service',
  writeBundle() {
    served = served
      .then(async () => {
        await running?.stop()
        running = await startServe(LIBRARY)
      })
      .catch(console.error)
  },
}

const forward = getRequestListener(
  guard(token, async (request) => {
    const { pathname, search } = new URL(request.url)
    request.headers.delete('origin')
    await served
    return proxy(`${running?.url}${pathname.slice(1)}${search}`, request)
  }),
)

const forwardApi: Plugin = {
  name: 'forward-api',
  configureServer({ middlewares }) {
    // The renderer has a folder named `api` too, whose files end in .ts. Whatever lacks the token meets the guard.
    const isPage = new RegExp(`^/${token}/(?!api/(?![\\w-]+\\.ts))`)
    middlewares.use((request, response, next) => (isPage.test(request.url!) ? next() : forward(request, response)))
  },
}

await build({ configFile: 'vite.node.config.ts', logLevel: 'warn', plugins: [restartService], build: { watch: {} } })
const server = await createServer({
  root: 'src/renderer',
  base: `/${token}/`,
  cacheDir: '../../out/dev-cache',
  plugins: [react(), forwardApi],
  html: { cspNonce: NONCE_PLACEHOLDER },
  server: { host: '127.0.0.1' },
})
await server.listen()
server.printUrls()
