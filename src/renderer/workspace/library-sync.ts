import { useDebouncedCallback } from '@mantine/hooks'
import { useEffect, useRef } from 'react'
import { saveWindow, useSegmentationsOf, useSeries, useStudySeries, type Segmentation } from '../api/library.ts'
import { reporting } from '../shell/notify.ts'
import { segmentationName, useIdentityHidden } from '../shell/privacy.ts'
import type { GreyWindow } from '../viewer/slice-viewport.ts'
import { adoptSegmentations } from './segmentations.ts'
import { update, useWorkspace, workspace } from './store.ts'

const WINDOW_PAUSE_MS = 400

/** A mask file that several contrasts share is listed once, as the open series' own if it is. */
function eachOnce(segmentations: Segmentation[], seriesId: string): Segmentation[] {
  const files = Map.groupBy(segmentations, ({ id, sharedId }) => sharedId ?? id)
  return Array.from(files.values(), (same) => same.find((one) => one.seriesId === seriesId) ?? same[0])
}

/** Keeps the workspace's records as the library has them, and the library's window as the workspace has it. */
export function useLibrarySync(firstShown?: string): void {
  const { id, studyId } = useWorkspace((state) => state.series)
  const series = useSeries(id).data
  useEffect(() => series && update({ series }), [series])

  const hidden = useIdentityHidden()
  const segmentations = useSegmentationsOf(useStudySeries(studyId).data)
  const first = useRef(true)
  useEffect(() => {
    if (!segmentations) return
    const named = eachOnce(segmentations, id).map((one) => ({
      ...one,
      name: segmentationName(one, workspace().series, hidden),
    }))
    const sharedId = segmentations.find((one) => one.id === firstShown)?.sharedId
    const asked = named.find((one) => sharedId && one.sharedId === sharedId)?.id ?? firstShown
    adoptSegmentations(named, first.current ? asked : undefined)
    first.current = false
  }, [segmentations, id, hidden, firstShown])

  const remember = useDebouncedCallback(
    (window: GreyWindow) => void reporting('The window was not saved', saveWindow(id, window)),
    { delay: WINDOW_PAUSE_MS, flushOnUnmount: true },
  )
  useEffect(
    () => useWorkspace.subscribe(({ window }, before) => window && window !== before.window && remember(window)),
    [remember],
  )
}
