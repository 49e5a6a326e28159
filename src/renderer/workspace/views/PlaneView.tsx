import { Slider } from '@mantine/core'
import { useElementSize } from '@mantine/hooks'
import { useMemo, useRef, type ReactNode } from 'react'
import type { Plane } from '../../../core/volume/planes.ts'
import { lengthUnit } from '../../shell/units.ts'
import { OrientationLetters, ScaleBar } from '../../viewer/Annotations.tsx'
import { FITTED, project } from '../../viewer/camera.ts'
import type { Overlay } from '../../viewer/overlays.ts'
import { sharedSlice } from '../../viewer/shared-slice.ts'
import { windowed } from '../../viewer/slice-viewport.ts'
import { SliceCanvas } from '../../viewer/SliceCanvas.tsx'
import classes from '../../viewer/viewer.module.css'
import { ViewFrame } from '../../viewer/ViewFrame.tsx'
import { showSlice } from '../navigation.ts'
import { usePreferences, useWorkspace, type ViewName } from '../store.ts'
import { EnlargeButton } from './EnlargeButton.tsx'
import { Marks } from './Marks.tsx'
import { usePointer } from './use-pointer.ts'

interface Props {
  view: ViewName
  plane: Plane
  title: string
  colour?: string
  current: boolean
  overlays: readonly Overlay[]
  controls: ReactNode
  onPress?(): void
  /** Laid over the picture. */
  children?: ReactNode
}

const CURSORS: Record<string, string> = { pan: 'grab', zoom: 'zoom-in', window: 'move' }

/** One plane of the open series. Views of the same plane share slice, zoom, pan and window. */
export function PlaneView({ view, plane, overlays, onPress, controls, children, ...frame }: Props): ReactNode {
  const series = useWorkspace((state) => state.series)
  const image = useWorkspace((state) => state.image)
  const slice = useWorkspace((state) => state.cursor[plane.normal])
  const camera = useWorkspace((state) => state.cameras[plane.name] ?? FITTED)
  const window = useWorkspace((state) => state.window)
  const cursor = useWorkspace((state) => (state.busy === 'operation' ? 'progress' : CURSORS[state.tool]))
  const alone = useWorkspace((state) => state.planes.length === 1 && !state.comparison)
  const smooth = usePreferences((state) => state.smooth)
  const stage = useRef<HTMLDivElement>(null)
  const { ref: sized, ...exact } = useElementSize()
  // On whole pixels the canvas is not stretched, and agrees with the pointer to the pixel.
  const [width, height] = [exact.width, exact.height].map(Math.round)

  const values = useMemo(() => sharedSlice(image, plane, slice), [image, plane, slice])
  const inverted = Boolean(series.invertedDisplay)
  const grey = useMemo(() => windowed(values, window, inverted), [values, window, inverted])
  const projection = useMemo(
    () => (width * height > 0 ? project(image, plane, slice, camera, [width, height]) : undefined),
    [image, plane, slice, camera, width, height],
  )
  const handlers = usePointer(stage, view, plane, projection, onPress)
  const [rightLps, downLps] = values.voxelToLps.axes

  return (
    <ViewFrame
      {...frame}
      controls={
        <>
          {controls}
          {!alone && <EnlargeButton view={view} />}
        </>
      }
    >
      <div
        ref={stage}
        className={classes.stage}
        style={{ cursor: cursor ?? 'crosshair' }}
        role="application"
        aria-label={`${frame.title} view. The up and down arrows change the slice.`}
        tabIndex={0}
        {...handlers}
      >
        <div ref={sized} className={classes.fill} />
        {projection && (
          <>
            <SliceCanvas key={plane.name} grey={grey} projection={projection} smooth={smooth} overlays={overlays} />
            <Marks plane={plane} projection={projection} />
            {!series.orientationUnknown && <OrientationLetters rightLps={rightLps} downLps={downLps} />}
            <ScaleBar projection={projection} unit={lengthUnit(series)} />
            {children}
          </>
        )}
      </div>
    </ViewFrame>
  )
}

export function SliceSlider({ plane, name }: { plane: Plane; name: string }): ReactNode {
  const slice = useWorkspace((state) => state.cursor[plane.normal])
  const count = useWorkspace((state) => state.image.dimensions[plane.normal])
  if (count === 1) return null
  return (
    <>
      <Slider
        flex={1}
        miw="3rem"
        size="xs"
        color="gray"
        label={null}
        thumbLabel={`${name} slice`}
        min={1}
        max={count}
        value={slice + 1}
        onChange={(value) => showSlice(plane, value - 1)}
      />
      <span style={{ minWidth: `${2 * String(count).length + 2}ch`, textAlign: 'right' }}>
        {slice + 1} / {count}
      </span>
    </>
  )
}
