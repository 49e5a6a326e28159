import type { InferRequestType, InferResponseType } from 'hono/client'
import type { Operation } from '../../core/editing/operation.ts'
import { decodeMeshes, type LabelMesh } from '../../core/mesh/mesh-file.ts'
import { gridOf, withVoxels, type Mask } from '../../core/volume/volume.ts'
import type comparisonsFeature from '../../service/features/comparisons.ts'
import { apiUrl, featureClient, json, request } from '../api/client.ts'

const client = featureClient<typeof comparisonsFeature>('comparisons')

type Order<Route extends 'figures' | 'meshes' | 'consensus'> = InferRequestType<(typeof client)[Route]['$post']>['json']

export type Figures = InferResponseType<typeof client.figures.$post>

export function requestFigures(order: Order<'figures'>, signal: AbortSignal): Promise<Figures> {
  return json(client.figures.$post({ json: order }, { init: { signal } }))
}

export async function requestMeshes(order: Order<'meshes'>, signal: AbortSignal): Promise<LabelMesh[]> {
  return decodeMeshes(await (await client.meshes.$post({ json: order }, { init: { signal } })).arrayBuffer())
}

export function requestConsensus(
  order: Order<'consensus'>,
  signal?: AbortSignal,
): Promise<InferResponseType<typeof client.consensus.$post>> {
  return json(client.consensus.$post({ json: order }, { init: { signal } }))
}

export async function requestOperation(mask: Mask, operation: Operation): Promise<Mask> {
  const headers = { 'x-order': JSON.stringify({ grid: gridOf(mask), operation }) }
  const response = await request(apiUrl('editing/operate'), { method: 'POST', headers, body: mask.voxels as BodyInit })
  return withVoxels(mask, await response.bytes())
}
