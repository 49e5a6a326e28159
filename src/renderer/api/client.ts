import { QueryClient } from '@tanstack/react-query'
import { hc } from 'hono/client'
import type { Voxels } from '../../core/volume/volume.ts'
import type { Feature } from '../../service/feature.ts'

/** The body of a JSON answer, with its type. */
export { parseResponse as json } from 'hono/client'

const VOXEL_TYPES = { Uint8Array, Int16Array, Uint16Array, Float32Array }

// The service is on this machine, so whether the browser believes itself online does not matter.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
})

/** Relative to the page, whose path holds the token under `serve`. */
export function apiUrl(path: string): string {
  return new URL(`api/${path}`, document.baseURI).href
}

/** `fetch`, rejecting with a message for the user unless all went well. */
export async function request(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, init).catch((error) => {
    throw init?.signal?.aborted ? error : new Error('Lamina is not answering. Is it still running?')
  })
  if (response.ok) return response
  const isJson = response.headers.get('content-type')?.includes('json')
  throw new Error(isJson ? (await response.json()).message : await response.text())
}

/** The typed client of `service/features/<name>.ts`. */
export function featureClient<F extends Feature>(name: string): ReturnType<typeof hc<ReturnType<F>>> {
  return hc<ReturnType<F>>(apiUrl(name), { fetch: request })
}

/** Reads a `voxelResponse`. */
export async function voxelsOf(answer: Promise<Pick<Response, 'headers' | 'arrayBuffer'>>): Promise<Voxels> {
  const response = await answer
  const type = VOXEL_TYPES[response.headers.get('x-voxel-type') as keyof typeof VOXEL_TYPES]
  return new type(await response.arrayBuffer())
}

/** Fetches again the records on screen. Their query keys start with 'library'. */
export function refreshLibrary(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ['library'] })
}

let changesUnderWay = 0

export const isChanging = (): boolean => changesUnderWay > 0

/** Resolves to the answer once the records on screen show the change. */
export async function changing<Result>(change: Promise<Result>): Promise<Result> {
  changesUnderWay++
  try {
    const result = await change
    await refreshLibrary()
    return result
  } finally {
    changesUnderWay--
  }
}
