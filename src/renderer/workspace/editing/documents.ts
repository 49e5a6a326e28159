import { useEffect } from 'react'
import { useShallow } from 'zustand/shallow'
import { voxelCount, withVoxels } from '../../../core/volume/volume.ts'
import { copySegmentation, fetchLabelVoxels, type Segmentation } from '../../api/library.ts'
import { reporting } from '../../shell/notify.ts'
import { segmentationOf, update, useWorkspace, workspace, type WorkspaceState } from '../store.ts'
import { editsSaved, LabelDocument, useUnsaved } from './label-document.ts'

/** Those that are off screen are kept for their undo history, and to switch back at once. */
const KEPT_DOCUMENTS = 4

const shownIds = ({ activeId, comparison }: WorkspaceState): (string | undefined)[] => [
  activeId,
  comparison?.reference,
  comparison?.test,
]

/** Loads the voxels of whatever is on screen. */
export function useDocumentLoading(): void {
  const wanted = useWorkspace(
    useShallow((state) =>
      state.segmentations.filter(({ id }) => shownIds(state).includes(id) && !state.documents.has(id)),
    ),
  )
  useEffect(() => {
    for (const segmentation of wanted) void reporting('The segmentation cannot be shown', loadDocument(segmentation))
  }, [wanted])
}

const loading = new Map<string, Promise<void>>()

function loadDocument(segmentation: Segmentation): Promise<void> {
  const { series } = workspace()
  const key = [segmentation.id, series.id].join()
  const load = async (): Promise<void> => {
    // What cannot be saved is taken up below as it is.
    await editsSaved().catch(() => {})
    const unsaved = useUnsaved.getState().documents
    const document =
      unsaved.find(({ id, seriesId }) => id === segmentation.id && seriesId === series.id) ??
      new LabelDocument(
        segmentation,
        series.id,
        withVoxels(series.grid, await fetchLabelVoxels(segmentation.id, series.id)),
        segmentation.origin === 'manual' && segmentation.seriesId === series.id
          ? undefined
          : () => copyForEditing(segmentation, series.id),
      )
    if (workspace().series?.id === series.id && !workspace().documents.has(document.id)) keep(document)
  }
  if (!loading.has(key)) {
    loading.set(
      key,
      load().finally(() => loading.delete(key)),
    )
  }
  return loading.get(key)!
}

/** Opens a segmentation that has just been made empty, with no need to ask for its voxels. */
export function openBlank(segmentation: Segmentation): void {
  const { id, grid } = workspace().series
  keep(new LabelDocument(segmentation, id, withVoxels(grid, new Uint8Array(voxelCount(grid)))))
}

function keep(document: LabelDocument): void {
  update((state) => {
    const documents = new Map(state.documents).set(document.id, document)
    for (const id of documents.keys()) {
      if (!state.busy && documents.size > KEPT_DOCUMENTS && id !== document.id && !shownIds(state).includes(id))
        documents.delete(id)
    }
    return { documents }
  })
}

/** Makes the copy that edits go to, and puts it in the original's place on screen. */
async function copyForEditing(original: Segmentation, seriesId: string): Promise<Segmentation> {
  const copy = await copySegmentation(original.id, { seriesId })
  const follow = (id: string): string => (id === original.id ? copy.id : id)
  if (workspace().series?.id === seriesId) {
    update((state) => ({
      segmentations: segmentationOf(state, copy.id) ? state.segmentations : [...state.segmentations, copy],
      documents: new Map(Array.from(state.documents, ([id, document]) => [follow(id), document])),
      activeId: state.activeId && follow(state.activeId),
      comparison: state.comparison && {
        ...state.comparison,
        reference: follow(state.comparison.reference),
        test: follow(state.comparison.test),
      },
    }))
  }
  return copy
}
