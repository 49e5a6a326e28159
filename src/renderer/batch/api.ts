import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { InferResponseType } from 'hono/client'
import type batchesFeature from '../../service/features/batches.ts'
import { featureClient, json } from '../api/client.ts'

export const client = featureClient<typeof batchesFeature>('batches')

export type QueuedBatch = InferResponseType<typeof client.index.$get>[number]
type Summary = InferResponseType<(typeof client)[':id']['summary']['$get']>
export type SubjectCardFacts = NonNullable<Summary>['subjects'][number]

const REFRESH_MS = 3000

export function useBatches(): UseQueryResult<QueuedBatch[]> {
  return useQuery({ queryKey: ['library', 'batches'], queryFn: () => json(client.index.$get()) })
}

export function useSummary(id: string, running: boolean): UseQueryResult<Summary> {
  return useQuery({
    queryKey: ['library', 'batches', id],
    queryFn: () => json(client[':id'].summary.$get({ param: { id } })),
    refetchInterval: running && REFRESH_MS,
  })
}
