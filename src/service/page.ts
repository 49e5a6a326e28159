import { randomBytes } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { getMimeType } from 'hono/utils/mime'

/** Stands in the built page wherever a nonce belongs. The component library writes its theme into style elements. */
export const NONCE_PLACEHOLDER = 'LAMINA_NONCE'

const policy = (nonce: string): string =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' data: blob:",
    "worker-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ')

/** Serves the built renderer: its page, and the files directly within `assets/`. */
export async function servePage(folder: string, path: string): Promise<Response> {
  const nonce = randomBytes(16).toString('hex')
  const headers = { 'content-security-policy': policy(nonce), 'content-type': getMimeType(path) ?? 'text/html' }
  if (path === '/') {
    const page = await readFile(join(folder, 'index.html'), 'utf8')
    return new Response(page.replaceAll(NONCE_PLACEHOLDER, nonce), { headers })
  }
  const asset = /^\/assets\/\w[\w.-]*$/.test(path) && (await readFile(join(folder, path)).catch(() => false as const))
  if (!asset) return new Response('Not found', { status: 404 })
  return new Response(asset, { headers: { ...headers, 'cache-control': 'max-age=31536000, immutable' } })
}
