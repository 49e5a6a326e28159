import { keepPreviousData, useQuery } from '@tanstack/react-query'
import type { InferRequestType } from 'hono/client'
import { useState } from 'react'
import { voxelsOf } from '../../api/client.ts'
import { useStrokeEnd } from '../../workspace/panel.ts'
import { client } from './client.ts'

export type StrokesRequest = InferRequestType<typeof client.preview.$post>['json']

/** Shorter than the time for which the service keeps an idle solver, and with it the prepared scan. */
const KEEP_WARM_MS = 15_000

export interface Preview {
  /** The probability of lesion. Absent until both lesion and background are painted. */
  voxels?: Float32Array
  /** Whether it shows the strokes as they now are. */
  current: boolean
  error?: string
}

async function fetchPreview(request: StrokesRequest): Promise<Float32Array> {
  const voxels = new Float32Array(await voxelsOf(client.preview.$post({ json: request })))
  for (let offset = 0; offset < voxels.length; offset++) voxels[offset] /= 255
  return voxels
}

/** The prediction from the strokes. Strokes that come while one is being made are answered together. */
export function useStrokePreview(request: StrokesRequest): Preview {
  const [strokeCount, setStrokeCount] = useState(0)
  const [asked, setAsked] = useState(0)
  useStrokeEnd((id) => id === request.strokesId && setStrokeCount((count) => count + 1))
  const { data, error, isFetching } = useQuery({
    queryKey: ['stroke-preview', request, asked],
    queryFn: () => fetchPreview(request),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 0,
  })
  if (!isFetching && asked !== strokeCount) setAsked(strokeCount)
  useQuery({
    queryKey: ['stroke-scan', request],
    queryFn: async () => (await client.prepare.$post({ json: request })).ok,
    refetchInterval: KEEP_WARM_MS,
    gcTime: 0,
  })
  return {
    voxels: data?.length ? data : undefined,
    current: !isFetching && asked === strokeCount,
    error: error?.message,
  }
}
