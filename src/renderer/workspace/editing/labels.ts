import { neutralLabel, type Label } from '../../../core/volume/labels.ts'
import { updateSegmentation } from '../../api/library.ts'
import { reporting } from '../../shell/notify.ts'
import { activeDocument, activeSegmentation, segmentationOf, update, workspace } from '../store.ts'
import { editListeners } from './edit.ts'
import type { LabelDocument } from './label-document.ts'
import { clearLabel } from './operations.ts'

let changes: Promise<unknown> = Promise.resolve()

/**
 * Changes a segmentation's table of labels; that of its copy, if it is not a manual one. Each change sends the whole
 * table, so they take turns.
 */
function changeLabels(change: (labels: Label[]) => Label[], document = activeDocument(workspace())): Promise<void> {
  const turn = changes.then(async () => {
    const id = await document?.editableId()
    const current = segmentationOf(workspace(), id)
    if (!current) return
    const labels = change(current.labels)
    await updateSegmentation(current.id, { labels })
    update(({ segmentations }) => ({
      segmentations: segmentations?.map((one) => (one.id === id ? { ...one, labels } : one)),
    }))
  })
  changes = turn.catch(() => {})
  return turn
}

const withLabel = (labels: Label[], added: Label): Label[] =>
  [...labels.filter(({ value }) => value !== added.value), added].sort((a, b) => a.value - b.value)

export function changeLabel(value: number, changed: Partial<Label>): Promise<void> {
  return changeLabels((labels) => labels.map((label) => (label.value === value ? { ...label, ...changed } : label)))
}

export async function addLabel(): Promise<void> {
  const taken = new Set(activeSegmentation(workspace())?.labels.map(({ value }) => value))
  // An undo may yet bring back the voxels of a removed number.
  const removed = activeDocument(workspace())?.removedLabels
  let value = 1
  while (taken.has(value) || removed?.has(value)) value++
  await changeLabels((labels) => withLabel(labels, neutralLabel(value)))
  update({ label: value })
}

/** Erases a label's voxels, and takes it out of the table. */
export async function removeLabel(label: Label): Promise<void> {
  const document = activeDocument(workspace())
  if (!document || !clearLabel(label)) return
  // The library must never hold voxels that have no label.
  await document.save()
  if (document.counts[label.value] > 0) return
  document.removedLabels.set(label.value, label)
  await changeLabels((labels) => labels.filter(({ value }) => value !== label.value), document)
}

function restoreLabels(document: LabelDocument): void {
  for (const label of document.removedLabels.values()) {
    if (document.counts[label.value] === 0) continue
    document.removedLabels.delete(label.value)
    void reporting(
      'The label was not restored',
      changeLabels((labels) => withLabel(labels, label), document),
    )
  }
}

editListeners.add(restoreLabels)
