import { useWindowEvent } from '@mantine/hooks'
import { clamp } from '../../../core/numbers.ts'
import type { Plane } from '../../../core/volume/planes.ts'
import { travel } from '../editing/edit.ts'
import { scrollSlices, toggleEnlarged } from '../navigation.ts'
import { activeSegmentation, prefer, update, workspace, type ToolName, type ViewName } from '../store.ts'
import { closePolygon } from './edit-tools.ts'
import { chooseTool, TOOLS } from './tools.ts'

export const BRUSH_RANGE_MM = [0.2, 100] as const

interface Shortcut {
  title: string
  /** As `KeyboardEvent.key` names them. Ctrl also stands for Command. */
  keys: string[]
  /** How the list of shortcuts writes them, if not like that. */
  shown?: string
  /** Given the key's place in `keys`. */
  run(which: number): void
}

const pointedPlane = (): Plane => workspace().hover?.plane ?? workspace().plane

function pointedView(): ViewName {
  const { hover, comparison, plane } = workspace()
  return hover?.view ?? (comparison ? 'difference' : plane.name)
}

function resizeBrush(factor: number): void {
  const [smallest, largest] = BRUSH_RANGE_MM
  prefer(({ brushMm }) => ({
    brushMm: clamp(Number((brushMm * factor).toPrecision(2)), smallest, largest),
  }))
}

function removeLastMark(): void {
  const { polygon, rulers } = workspace()
  if (!polygon) return update({ rulers: rulers.slice(0, -1) })
  update({ polygon: polygon.points.length > 1 ? { ...polygon, points: polygon.points.slice(0, -1) } : undefined })
}

// prettier-ignore
export const SHORTCUTS: Shortcut[] = [
  ...Object.entries(TOOLS).map(([name, { title, key }]) => ({ title, keys: [key], run: () => chooseTool(name as ToolName) })),
  { title: 'Previous or next slice', keys: ['ArrowUp', 'ArrowDown'], shown: '↑ ↓', run: (next) => scrollSlices(pointedPlane(), next ? 1 : -1) },
  { title: 'Ten slices', keys: ['PageUp', 'PageDown'], run: (next) => scrollSlices(pointedPlane(), next ? 10 : -10) },
  { title: 'Enlarge a view, or show all', keys: ['L'], run: () => toggleEnlarged(pointedView()) },
  { title: 'Fit the pictures', keys: ['R'], run: () => update({ cameras: {} }) },
  { title: 'Automatic window', keys: ['A'], run: () => update(({ series }) => ({ window: series.defaultWindow })) },
  { title: 'Show or hide the labels', keys: ['S'], run: () => update(({ labelsShown }) => ({ labelsShown: !labelsShown })) },
  { title: 'Outline only, or filled', keys: ['O'], run: () => prefer(({ fill }) => ({ fill: !fill, outline: true })) },
  { title: 'Show or hide the crosshairs', keys: ['X'], run: () => prefer(({ crosshairs }) => ({ crosshairs: !crosshairs })) },
  { title: 'Draw with a label', keys: [...'123456789'], shown: '1…9', run: (place) => update((state) => ({ label: activeSegmentation(state)?.labels[place]?.value ?? state.label })) },
  { title: 'Smaller or larger brush', keys: ['[', ']'], run: (larger) => resizeBrush(larger ? 1.25 : 0.8) },
  { title: '2D or 3D brush', keys: ['D'], run: () => prefer(({ ball }) => ({ ball: !ball })) },
  { title: 'Close the polygon', keys: ['Enter'], run: closePolygon },
  { title: 'Drop the polygon', keys: ['Escape'], run: () => update({ polygon: undefined }) },
  { title: 'Remove the last corner or ruler', keys: ['Delete', 'Backspace'], shown: 'Delete', run: removeLastMark },
  { title: 'Undo', keys: ['Ctrl+Z'], run: () => travel('undo') },
  { title: 'Redo', keys: ['Ctrl+Y', 'Ctrl+Shift+Z'], shown: 'Ctrl+Y', run: () => travel('redo') },
  { title: 'This list', keys: ['?'], run: () => update({ keysListed: true }) },
]

/** Places where keys mean something else. */
const TYPING = 'textarea, input:not([type=checkbox], [type=radio]), [role=menu], [aria-modal=true]'

export function useShortcuts(): void {
  // Over a view, Ctrl+wheel and a pinch zoom the picture and not the page. React's own listeners are passive.
  useWindowEvent(
    'wheel',
    (event) => (event.target as Element).closest('[role=application]') && event.preventDefault(),
    { passive: false },
  )
  useWindowEvent('keydown', (event) => {
    const target = event.target as Element
    if (event.defaultPrevented || target.closest(TYPING)) return
    if (event.key === 'Enter' && !workspace().polygon) return
    if (event.key.startsWith('Arrow') && target.matches('input, select')) return
    // AltGr, which many keyboards need for brackets, arrives as Ctrl with Alt.
    const command = (event.ctrlKey && !event.altKey) || event.metaKey
    const pressed = `${command ? `ctrl+${event.shiftKey ? 'shift+' : ''}` : ''}${event.key}`.toLowerCase()
    for (const { keys, run } of SHORTCUTS) {
      const which = keys.findIndex((key) => key.toLowerCase() === pressed)
      if (which < 0) continue
      event.preventDefault()
      run(which)
    }
  })
}
