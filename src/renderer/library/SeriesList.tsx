import { useVirtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffect, useRef, type KeyboardEvent, type ReactElement } from 'react'
import { clamp } from '../../core/numbers.ts'
import { openSeries } from '../shell/navigation.ts'
import { deleteWithUndo } from './deletion.tsx'
import styles from './library.module.css'
import { PatientLine, SeriesLine, StudyLine } from './Lines.tsx'
import type { Line } from './tree.ts'
import { useLibraryView } from './view.ts'

export const LIST_ID = 'series-list'
const LINE_REM = { patient: 2.25, study: 1.875, series: 3.25 }
const LINES = { patient: PatientLine, study: StudyLine, series: SeriesLine }
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
}

/** Only the lines in view exist, so that thousands of series cost no more than twenty. */
export function SeriesList({ lines, selectedId }: { lines: Line[]; selectedId?: string }): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- none of its functions reach a memoised component
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => 16 * LINE_REM[lines[index].kind],
    // A new function would have every line measured again.
    getItemKey: useCallback((index: number) => lines[index].key, [lines]),
    overscan: 6,
  })
  const selectedIndex = lines.findIndex(({ key }) => key === selectedId)
  useEffect(() => {
    // The first series of a patient brings its headings into view too.
    if (selectedIndex >= 0) virtualizer.scrollToIndex(selectedIndex <= 2 ? 0 : selectedIndex)
  }, [virtualizer, selectedIndex])
  useEffect(() => {
    if (document.activeElement === document.body) scroller.current!.focus()
  }, [])

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== event.currentTarget || !selectedId) return
    const series = lines.filter(({ kind }) => kind === 'series')
    const at = series.indexOf(lines[selectedIndex])
    const select = (index: number): void =>
      useLibraryView.setState({ selectedId: series[clamp(index, 0, series.length - 1)].key })
    if (event.key in STEPS) select(at + STEPS[event.key])
    else if (event.key === 'Enter') openSeries(selectedId)
    else if (event.key === 'Delete' && !event.repeat) void deleteWithUndo([selectedId], 'Series')
    else return
    event.preventDefault()
  }

  const items = virtualizer.getVirtualItems()
  return (
    <div
      ref={scroller}
      id={LIST_ID}
      className={styles.list}
      role="grid"
      aria-label="Patients, studies and series"
      aria-rowcount={lines.length}
      aria-activedescendant={items.some(({ index }) => index === selectedIndex) ? selectedId : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" style={{ height: virtualizer.getTotalSize(), position: 'relative' }}>
        {items.map(({ index, key, start }) => {
          const line = lines[index]
          const Content = LINES[line.kind]
          return (
            <div
              key={key}
              id={line.key}
              ref={virtualizer.measureElement}
              data-index={index}
              role="row"
              aria-rowindex={index + 1}
              aria-selected={line.kind === 'series' ? index === selectedIndex : undefined}
              className={styles.line}
              style={{ transform: `translateY(${start}px)` }}
            >
              <Content line={line} />
            </div>
          )
        })}
      </div>
    </div>
  )
}
