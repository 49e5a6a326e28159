import { timingSafeEqual } from 'node:crypto'

type Handler = (request: Request) => Response | Promise<Response>

/** Any port, since an SSH tunnel may end on another. */
const LOOPBACK = /^(127\.0\.0\.1|localhost)(:\d+)?$/

/**
 * Lets through only requests from our own page. The token is the first part of every path: a cookie would be sent
 * to the other ports of the machine too, where other users listen.
 */
export function guard(token: string, handler: Handler): Handler {
  const prefix = Buffer.from(`/${token}/`)
  return (request) => {
    const host = request.headers.get('host') ?? ''
    const origin = request.headers.get('origin')
    if (!LOOPBACK.test(host)) return new Response('Lamina answers only on 127.0.0.1 and localhost.', { status: 403 })
    if (origin !== null && origin !== `http://${host}`) {
      return new Response('Lamina does not answer other sites.', { status: 403 })
    }
    const url = new URL(request.url)
    const given = Buffer.from(`${url.pathname}/`.slice(0, prefix.length))
    if (given.length !== prefix.length || !timingSafeEqual(given, prefix)) {
      return new Response('Open the whole address that `lamina serve` printed.', { status: 401 })
    }
    if (url.pathname.length < prefix.length) return Response.redirect(`${url.origin}${prefix}`)
    url.pathname = url.pathname.slice(prefix.length - 1)
    const { method, headers, body } = request
    return handler(new Request(url, { method, headers, body, duplex: 'half' } as RequestInit))
  }
}
