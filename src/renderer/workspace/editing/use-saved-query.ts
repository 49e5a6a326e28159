import { useDebouncedValue } from '@mantine/hooks'
import { useQuery } from '@tanstack/react-query'
import { segmentationOf, useWorkspace } from '../store.ts'
import { useUnsaved } from './label-document.ts'

export interface SavedQuery<Result> {
  data?: Result
  error: Error | null
  /** `data` is missing, or older than the voxels on screen. */
  updating: boolean
}

/**
 * Asks the service about segmentations as they are saved, and asks again after `pauseMs` without a further edit.
 * The last answer stays meanwhile. With no ids it asks nothing.
 */
export function useSavedQuery<Result>(
  key: unknown[],
  ids: string[],
  pauseMs: number,
  request: (signal: AbortSignal) => Promise<Result>,
): SavedQuery<Result> {
  const subject = JSON.stringify([key, ids])
  const unsaved = useUnsaved(({ documents }) => documents.some(({ id }) => ids.includes(id)))
  const drawing = useWorkspace((state) => state.busy !== undefined)
  const revisions = useWorkspace((state) =>
    ids.map((id) => Math.max(segmentationOf(state, id)?.revision ?? 0, state.documents.get(id)?.revision ?? 0)).join(),
  )
  const [settled] = useDebouncedValue(`${subject}\n${revisions}`, pauseMs)
  const [settledSubject, settledRevisions] = settled.split('\n')
  // Another subject is asked about at once.
  const asked = settledSubject === subject ? settledRevisions : revisions
  const enabled = ids.length > 0
  const { data, error, isFetching, isPlaceholderData } = useQuery({
    queryKey: ['saved', subject, asked],
    queryFn: ({ signal }) => request(signal),
    enabled: enabled && !unsaved && !drawing,
    placeholderData: (previous, query) => (query?.queryKey[1] === subject ? previous : undefined),
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 0,
  })
  const behind = isFetching || isPlaceholderData || unsaved || asked !== revisions || (!data && !error)
  return { data, error, updating: enabled && behind }
}
