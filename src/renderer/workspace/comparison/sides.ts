import type { LabelPair } from '../../../core/metrics/pairing.ts'
import type { Segmentation } from '../../api/library.ts'
import { selectSegmentation } from '../segmentations.ts'
import { activeLabel, update, workspace, type Comparison } from '../store.ts'

export type Side = keyof LabelPair

export const SIDES = ['reference', 'test'] as const
export const SIDE_TITLES = { reference: 'Reference', test: 'Test' }

export interface Sides extends Record<Side, Segmentation> {
  pairs: LabelPair[]
}

export function changeComparison(changes: Partial<Comparison>): void {
  update(({ comparison }) => ({ comparison: comparison && { ...comparison, focus: undefined, ...changes } }))
}

/** Makes one side the one that is edited. The label in hand, and locks, pass to their partners there. */
export function takeSide(side: Side, pairs: LabelPair[]): void {
  const state = workspace()
  const id = state.comparison![side]
  if (id === state.activeId) return
  const other = side === 'test' ? 'reference' : 'test'
  const partnersOf = (value = 0): number[] => pairs.find((pair) => pair[other].includes(value))?.[side] ?? []
  const across = (values: ReadonlySet<number>): Set<number> => new Set([...values].flatMap(partnersOf))
  update({
    label: partnersOf(activeLabel(state)?.value)[0],
    locked: across(state.locked),
    hidden: across(state.hidden),
  })
  selectSegmentation(id)
}

/** Narrows the views and the plot to one structure, and takes its label in hand. */
export function focusOn(pair: LabelPair | undefined): void {
  const { comparison, activeId, label } = workspace()
  changeComparison({ focus: pair })
  update({ label: pair?.[activeId === comparison?.test ? 'test' : 'reference'][0] ?? label })
}
