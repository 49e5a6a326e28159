import { zValidator } from '@hono/zod-validator'
import type { Hono, MiddlewareHandler } from 'hono'
import { z } from 'zod'
import { InputError } from '../core/errors.ts'
import type { Voxels } from '../core/volume/volume.ts'
import type { Library } from '../library/library.ts'
import type { Host } from './host.ts'
import type { JobQueue } from './jobs/queue.ts'

export interface ServiceContext {
  library: Library
  jobs: JobQueue
  host: Host
}

// oxlint-disable-next-line typescript/no-explicit-any -- Hono's own constraint on an app with any routes
export type Feature<Routes extends Hono<any, any, any> = Hono<any, any, any>> = (context: ServiceContext) => Routes

/** The default export of `features/<name>.ts`, whose routes answer under `/api/<name>`. */
export function defineFeature<F extends Feature>(feature: F): F {
  return feature
}

type Validator<Target extends string, Schema extends z.ZodType> = MiddlewareHandler<
  object,
  string,
  { in: Record<Target, z.input<Schema>>; out: Record<Target, z.output<Schema>> }
>

function refuse(result: { success: boolean; error?: z.core.$ZodError }): void {
  if (result.error) throw new InputError(z.prettifyError(result.error))
}

export function validJson<Schema extends z.ZodType>(schema: Schema): Validator<'json', Schema> {
  return zValidator('json', schema, refuse) as never
}

export function validQuery<Schema extends z.ZodType>(schema: Schema): Validator<'query', Schema> {
  return zValidator('query', schema, refuse) as never
}

/** Raw voxels, which the page reads with `voxelsOf`. */
export function voxelResponse(voxels: Voxels): Response {
  const bytes = new Uint8Array(voxels.buffer as ArrayBuffer, voxels.byteOffset, voxels.byteLength)
  const headers = { 'content-type': 'application/octet-stream', 'x-voxel-type': voxels.constructor.name }
  return new Response(bytes, { headers })
}
