import { paint } from '../../core/editing/paint.ts'
import type { Label } from '../../core/volume/labels.ts'
import { queryClient } from '../api/client.ts'
import { copySegmentation, createSegmentation, fetchMapVoxels, type Segmentation } from '../api/library.ts'
import { deleteWithUndo } from '../library/deletion.tsx'
import { importSegmentation } from '../library/importing.ts'
import { openBlank } from './editing/documents.ts'
import { beginEdit } from './editing/edit.ts'
import { editsSaved } from './editing/label-document.ts'
import { isEditTool, segmentationOf, storedHeat, update, workspace } from './store.ts'

/** A job may end after the user has opened another series, whose screen must not take its result. */
function isListed(id: string): boolean {
  const lists = queryClient.getQueriesData<Segmentation[]>({ queryKey: ['library', 'segmentations'], type: 'active' })
  return lists.some(([, list]) => list?.some((segmentation) => segmentation.id === id))
}

/** Says whether it is now the selected one. */
export function selectSegmentation(id: string | undefined): boolean {
  if (!workspace().series || (id && !isListed(id))) return false
  const state = workspace()
  if (id === state.activeId) return true
  // One result's map would mislead under another's labels. Under a manual one it is a guide.
  const stale = segmentationOf(state, id)?.run && storedHeat(state) && storedHeat(state)?.segmentationId !== id
  update({
    activeId: id,
    surfaces: undefined,
    polygon: undefined,
    labelsShown: true,
    ...(stale && { heat: undefined }),
  })
  return true
}

/** Selects a segmentation and takes up the brush. */
export function paintWith(id: string, label?: number): void {
  if (selectSegmentation(id)) update({ tool: 'brush', label, hidden: new Set() })
}

export interface NewSegmentation {
  name: string
  labels: Label[]
  /** Fills the first label where a map exceeds a threshold. */
  from?: { segmentationId: string; map: string; threshold: number }
}

/** Starts a manual segmentation of the open series, with the brush in hand. */
export async function startSegmentation({ name, labels, from }: NewSegmentation): Promise<Segmentation> {
  const { id: seriesId } = workspace().series
  const values = from && (await fetchMapVoxels(from.segmentationId, from.map))
  const created = await createSegmentation(seriesId, { name, labels })
  if (workspace().series?.id !== seriesId) return created
  openBlank(created)
  update((state) => ({
    segmentations: segmentationOf(state, created.id) ? state.segmentations : [...state.segmentations, created],
    locked: new Set(),
  }))
  paintWith(created.id)
  const editing = values && beginEdit('stroke')
  if (editing) {
    const above = (visit: (offset: number) => void): void => {
      for (let offset = 0; offset < values.length; offset++) if (values[offset] > from.threshold) visit(offset)
    }
    paint(editing.stroke, editing.document.map.voxels, above, editing.pen)
    editing.finish()
  }
  return created
}

/** Makes a manual copy on the open series, and selects it. */
export async function copyToEdit(id: string): Promise<void> {
  const { id: seriesId } = workspace().series
  await editsSaved()
  const copy = await copySegmentation(id, { seriesId })
  if (workspace().series?.id === seriesId) selectSegmentation(copy.id)
}

export async function importMask(): Promise<void> {
  const { id: seriesId } = workspace().series
  const id = await importSegmentation(seriesId)
  if (id && workspace().series?.id === seriesId) selectSegmentation(id)
}

/** The one that a person made is the reference. */
export function compareWith(a: Segmentation, b: Segmentation): void {
  const rank = ({ origin, authorship }: Segmentation): number =>
    origin === 'automatic' ? 2 : Number(authorship === 'semiautomatic' || authorship === 'automatic')
  const [reference, test] = [a, b].sort((x, y) => rank(x) - rank(y))
  openComparison(reference.id, test.id)
}

export function openComparison(reference: string, test: string): void {
  const state = workspace()
  const editable = [test, reference].find((id) => segmentationOf(state, id)?.origin === 'manual')
  selectSegmentation(editable ?? test)
  update({
    comparison: { reference, test },
    hidden: new Set(),
    tool: 'crosshairs',
    heat: undefined,
    enlarged: undefined,
  })
}

/** Takes in the library's latest list. A result or an import that has just arrived is shown, unless the user is drawing. */
export function adoptSegmentations(segmentations: Segmentation[], asked?: string): void {
  const state = workspace()
  const own = segmentations.filter(({ seriesId }) => seriesId === state.series.id)
  const arrived = own.findLast(({ id, origin }) => origin !== 'manual' && !segmentationOf(state, id))
  const gone = (id?: string): boolean => !!segmentationOf(state, id) && !segmentations.some((kept) => kept.id === id)
  const broken = gone(state.comparison?.reference) || gone(state.comparison?.test)
  update({ segmentations, ...(broken && { comparison: undefined, enlarged: undefined }) })
  if (!state.activeId || gone(state.activeId))
    selectSegmentation((segmentations.find(({ id }) => id === asked) ?? own.at(-1))?.id)
  else if (arrived && !isEditTool(state.tool) && !state.comparison) selectSegmentation(arrived.id)
}

export async function removeSegmentation(id: string): Promise<void> {
  const document = workspace().documents.get(id)
  // Undoing the deletion should bring back the last stroke too, but a failing save must not stand in its way.
  await document?.save().catch(() => document.discardUnsaved())
  await deleteWithUndo([id], 'Segmentation')
}

/** Names are unique only within a series. */
export function nameInStudy({ name, seriesId }: Segmentation): string {
  return seriesId === workspace().series.id ? name : `${name} (other series)`
}
