import { useDebouncedCallback } from '@mantine/hooks'
import { useQueries } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import { fetchSegmentations, saveWindow, useSeries, useStudySeries, type Segmentation } from '../api/library.ts'
import { reporting } from '../shell/notify.ts'
import { segmentationName, useIdentityHidden } from '../shell/privacy.ts'
import type { GreyWindow } from '../viewer/slice-viewport.ts'
import { adoptSegmentations } from './segmentations.ts'
import { update, useWorkspace, workspace } from './store.ts'

const WINDOW_PAUSE_MS = 400

/** Nothing until every list has come. */
const combine = (lists: { data?: Segmentation[] }[]): Segmentation[] | undefined =>
  lists.length > 0 && lists.every(({ data }) => data) ? lists.flatMap(({ data }) => data!) : undefined

/** Keeps the workspace's records as the library has them, and the library's window as the workspace has it. */
export function useLibrarySync(firstShown?: string): void {
  const { id, studyId } = useWorkspace((state) => state.series)
  const series = useSeries(id).data
  useEffect(() => series && update({ series }), [series])

  const hidden = useIdentityHidden()
  const ids = useStudySeries(studyId).data?.map((one) => one.id) ?? []
  const segmentations = useQueries({
    queries: ids.map((one) => ({
      queryKey: ['library', 'segmentations', one],
      queryFn: () => fetchSegmentations(one),
    })),
    combine,
  })
  const first = useRef(true)
  useEffect(() => {
    if (!segmentations) return
    const named = segmentations.map((one) => ({ ...one, name: segmentationName(one, workspace().series, hidden) }))
    adoptSegmentations(named, first.current ? firstShown : undefined)
    first.current = false
  }, [segmentations, hidden, firstShown])

  const remember = useDebouncedCallback(
    (window: GreyWindow) => void reporting('The window was not saved', saveWindow(id, window)),
    { delay: WINDOW_PAUSE_MS, flushOnUnmount: true },
  )
  useEffect(
    () => useWorkspace.subscribe(({ window }, before) => window && window !== before.window && remember(window)),
    [remember],
  )
}
