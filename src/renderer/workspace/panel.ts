// All that a workflow's panel may know of the workspace, and do with it. A panel is the default export of
// `renderer/workflows/NAME/index.tsx`.
import type { Icon } from '@tabler/icons-react'
import { useEffect, useEffectEvent, type ComponentType } from 'react'
import type { Segmentation, Series } from '../api/library.ts'
import type { Surface } from '../viewer/surface.ts'
import { editListeners } from './editing/edit.ts'
import type { LabelDocument } from './editing/label-document.ts'
import { activeSegmentation, update, useWorkspace, type Heat } from './store.ts'

export { DIVERGING, HEAT } from '../viewer/colours.ts'
export { editsSaved } from './editing/label-document.ts'
export { jumpTo } from './navigation.ts'
export { importMask, openComparison, paintWith, selectSegmentation, startSegmentation } from './segmentations.ts'
export { formatVolume, lengthUnit } from '../shell/units.ts'
export type { Surface }

export interface Workflow {
  title: string
  icon: Icon
  Panel: ComponentType
  /** Whether its tab should be the one that opens with a series. */
  suits?(series: Series): boolean
}

export function useOpenSeries(): Series {
  return useWorkspace((state) => state.series)
}

export function useActiveSegmentation(): Segmentation | undefined {
  return useWorkspace(activeSegmentation)
}

/** Those of the open study that the sidebar lists. */
export function useListedSegmentations(): Segmentation[] {
  return useWorkspace((state) => state.segmentations)
}

/** A map is loaded once, so that calling this again moves its threshold live. */
export function showHeat(heat: Heat | undefined): void {
  update({ heat })
}

/** In place of the labels' surfaces, until another segmentation is selected. */
export function showSurfaces(surfaces: readonly Surface[] | undefined): void {
  update({ surfaces })
}

/** Hears of each stroke, operation, undo and redo, once it is saved. */
export function useStrokeEnd(listener: (segmentationId: string) => void): void {
  const hear = useEffectEvent(listener)
  useEffect(() => {
    const afterSaving = (document: LabelDocument): void =>
      void document.save().then(
        () => editListeners.has(afterSaving) && hear(document.id),
        () => {},
      )
    editListeners.add(afterSaving)
    return () => void editListeners.delete(afterSaving)
  }, [])
}
