import { create } from 'zustand'
import type { SortOrder } from './tree.ts'

interface LibraryView {
  search: string
  order: SortOrder
  selectedId?: string
  /** The keys of the patients whose series are folded away. */
  folded: ReadonlySet<string>
}

/** Outlasts the screen, so that coming back from a scan finds the list as it was. */
export const useLibraryView = create<LibraryView>(() => ({ search: '', order: 'imported', folded: new Set() }))

export function revealSeries(selectedId: string): void {
  useLibraryView.setState({ selectedId, search: '', folded: new Set() })
}

export function toggleFolded(patientKey: string): void {
  useLibraryView.setState(({ folded }) => ({ folded: folded.symmetricDifference(new Set([patientKey])) }))
}
