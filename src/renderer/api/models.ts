import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { Model } from '../../library/records.ts'
import type modelsFeature from '../../service/features/models.ts'
import { changing, featureClient, json } from './client.ts'

export type { Model }

const client = featureClient<typeof modelsFeature>('models')

export function useModels(workflow: Model['workflow']): UseQueryResult<Model[]> {
  const queryFn = (): Promise<Model[]> => json(client.index.$get({ query: { workflow } }))
  return useQuery({ queryKey: ['library', 'models', workflow], queryFn })
}

/** Resolves to the path written. */
export async function exportModel(id: string, folder: string): Promise<string> {
  return (await json(client[':id'].export.$post({ param: { id }, json: { folder } }))).path
}

export function importModel(workflow: Model['workflow'], path: string): Promise<{ id: string }> {
  return changing(json(client.index.$post({ json: { workflow, path } })))
}
