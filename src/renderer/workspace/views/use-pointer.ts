import {
  useEffect,
  useEffectEvent,
  useRef,
  type DOMAttributes,
  type PointerEvent,
  type RefObject,
  type WheelEvent,
} from 'react'
import type { Plane } from '../../../core/volume/planes.ts'
import { FITTED, zoomed, type Point, type Projection } from '../../viewer/camera.ts'
import { moveCursor, scrollSlices, setCamera } from '../navigation.ts'
import { update, workspace, type ViewName } from '../store.ts'
import type { Gesture, Pointer, Press } from '../tools/gesture.ts'
import { TOOLS } from '../tools/tools.ts'
import { adjustWindow, pan, pick } from '../tools/view-tools.ts'

/** A touchpad sends many small steps where a wheel sends one large one. */
const PIXELS_PER_SLICE = 40
/** Notches that come while the page is busy arrive as one step. */
const PIXELS_PER_NOTCH = 110

/** Where the browser paints an edge that layout put between two pixels. */
const snapped = (edge: number): number => Math.round(edge * devicePixelRatio) / devicePixelRatio

function pressOf({ button, altKey }: PointerEvent): Press {
  return [altKey ? pick : TOOLS[workspace().tool].press, pan, adjustWindow][button] ?? (() => {})
}

/** Turns the mouse on one view into gestures. `onPress` comes before a tool's own work. */
export function usePointer(
  stage: RefObject<HTMLElement | null>,
  view: ViewName,
  plane: Plane,
  projection: Projection | undefined,
  onPress?: () => void,
): DOMAttributes<HTMLElement> {
  const gesture = useRef<Gesture>(undefined)
  const scrolled = useRef(0)

  const pointerOf = ({ clientX, clientY }: { clientX: number; clientY: number }): Pointer => {
    const { left, top } = stage.current!.getBoundingClientRect()
    const screen: Point = [clientX - snapped(left), clientY - snapped(top)]
    return { plane, projection: projection!, screen, index: projection!.toIndex(screen) }
  }
  const release = (): void => {
    const finished = gesture.current
    gesture.current = undefined
    finished?.end?.()
  }
  const onWheel = (event: WheelEvent): void => {
    // With Shift held, browsers turn the wheel sideways.
    const delta = event.deltaY || (event.shiftKey ? event.deltaX : 0)
    if (event.ctrlKey || event.metaKey) {
      const camera = workspace().cameras[plane.name] ?? FITTED
      return setCamera(plane, zoomed(camera, projection!, 2 ** (-delta / 400), pointerOf(event).screen))
    }
    scrolled.current += delta
    if (Math.abs(scrolled.current) < PIXELS_PER_SLICE) return
    scrollSlices(plane, Math.sign(scrolled.current) * Math.max(1, Math.round(Math.abs(delta) / PIXELS_PER_NOTCH)))
    scrolled.current = 0
  }
  // A view may go away in mid-stroke.
  const onRemoval = useEffectEvent(release)
  useEffect(() => () => onRemoval(), [])

  if (!projection) return {}
  return {
    onPointerDown(event) {
      if (gesture.current) return
      event.currentTarget.setPointerCapture(event.pointerId)
      update({ plane })
      if (event.button === 0) onPress?.()
      gesture.current = pressOf(event)(pointerOf(event)) ?? {}
    },
    onPointerMove(event) {
      const pointer = pointerOf(event)
      update({ hover: { view, plane, index: pointer.index } })
      if (!gesture.current) return event.shiftKey && moveCursor(pointer.index)
      // The browser merges moves while the page is busy; a stroke must still follow the hand.
      for (const step of event.nativeEvent.getCoalescedEvents().slice(0, -1))
        gesture.current.move?.(pointerOf(step), true)
      gesture.current.move?.(pointer)
    },
    onWheel,
    onLostPointerCapture: release,
    onPointerUp: release,
    onPointerLeave: () => update({ hover: undefined }),
    onFocus: () => update({ plane }),
    onContextMenu: (event) => event.preventDefault(),
  }
}
