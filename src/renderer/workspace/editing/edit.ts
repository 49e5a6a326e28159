import { notifications } from '@mantine/notifications'
import type { Pen } from '../../../core/editing/paint.ts'
import { Stroke, type Edit } from '../../../core/editing/stroke.ts'
import {
  activeDocument,
  activeLabel,
  activeSegmentation,
  preferences,
  update,
  workspace,
  type WorkspaceState,
} from '../store.ts'
import type { LabelDocument } from './label-document.ts'

/** Hears of each finished edit, undo and redo. */
export const editListeners = new Set<(document: LabelDocument) => void>()

export interface Editing {
  document: LabelDocument
  stroke: Stroke
  pen: Pen
  /** Shows the voxels changed so far. */
  redraw(): void
  /** Makes it one step of the history, and saves it. Says whether anything changed. */
  finish(): boolean
}

export function tell(message: string): void {
  notifications.hide('editing')
  notifications.show({ id: 'editing', message, color: 'gray' })
}

/** Those that are hidden, or left out by narrowing a comparison to one structure. */
function unseenLabels(state: WorkspaceState): number[] {
  const focus = state.comparison?.focus?.[state.activeId === state.comparison.test ? 'test' : 'reference']
  const values = activeSegmentation(state)!.labels.map(({ value }) => value)
  return values.filter((value) => state.hidden.has(value) || (focus && !focus.includes(value)))
}

/** Begins an edit of the active segmentation, or tells the user why there can be none. */
export function beginEdit(busy: 'stroke' | 'operation', label = activeLabel(workspace())): Editing | undefined {
  const state = workspace()
  const document = activeDocument(state)
  if (!activeSegmentation(state)) return void tell('Select a segmentation, or start a new one, to draw on.')
  if (state.busy) return undefined
  if (!document) return void tell('The segmentation has not loaded yet.')
  if (!label) return void tell('Add a label to draw with.')
  const unseen = unseenLabels(state)
  if (state.locked.has(label.value)) return void tell(`${label.name} is locked.`)
  if (unseen.includes(label.value)) return void tell(`${label.name} is hidden. Show it to edit it.`)

  document.makeRoomFor(label.value)
  const stroke = new Stroke(document.map.voxels)
  // What cannot be seen is never changed.
  const protectedLabels = new Set([...state.locked, ...unseen])
  update({ busy, labelsShown: true })
  return {
    document,
    stroke,
    pen: { label: label.value, protectedLabels, overOthers: preferences().overOthers },
    redraw: () => update(({ drawn }) => ({ drawn: drawn + 1 })),
    finish() {
      const edit = stroke.finish()
      if (edit) {
        document.history.record(edit)
        publish(document, edit)
      }
      update({ busy: undefined })
      return edit !== undefined
    },
  }
}

export function travel(direction: 'undo' | 'redo'): void {
  const document = activeDocument(workspace())
  const edit = workspace().busy ? undefined : document?.history[direction]()
  if (!document || !edit) return
  const { redo: runs } = edit
  for (let run = 0; run < runs.length; run += 3) {
    document.map.voxels.fill(runs[run + 2], runs[run], runs[run] + runs[run + 1])
  }
  publish(document, edit)
}

function publish(document: LabelDocument, edit: Edit): void {
  document.accept(edit)
  update(({ drawn, edits }) => ({ drawn: drawn + 1, edits: edits + 1 }))
  for (const listener of editListeners) listener(document)
}
