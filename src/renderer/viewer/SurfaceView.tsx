import { ActionIcon, Group, Loader, Tooltip } from '@mantine/core'
import { useElementSize } from '@mantine/hooks'
import { lazy, Suspense, useMemo, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react'
import { clamp } from '../../core/numbers.ts'
import { cross, scale, type Vec3 } from '../../core/volume/vector.ts'
import { Message } from '../shell/Message.tsx'
import { ColourBar, OrientationLetters } from './Annotations.tsx'
import { FITTED, type Point } from './camera.ts'
import { boundingBall, SIDES, turned, type Orbit, type Surface } from './surface.ts'
import classes from './viewer.module.css'
import { ViewFrame } from './ViewFrame.tsx'

const SurfaceCanvas = lazy(async () => ({ default: (await import('./SurfaceCanvas.tsx')).SurfaceCanvas }))

const RADIANS_PER_PIXEL = 0.01
const KEY_TURNS: Record<string, Point> = {
  ArrowLeft: [-0.2, 0],
  ArrowRight: [0.2, 0],
  ArrowUp: [0, -0.2],
  ArrowDown: [0, 0.2],
}

interface Props {
  title: string
  surfaces: readonly Surface[]
  /** Shown in place of surfaces, if there are none. */
  notice: string
  busy: boolean
  oriented: boolean
  controls?: ReactNode
  onPick(pointLps: Vec3): void
}

export function SurfaceView({ title, surfaces, notice, busy, oriented, controls, onPick }: Props): ReactNode {
  const { ref, width, height } = useElementSize()
  const [orbit, setOrbit] = useState<Orbit>({ ...FITTED, ...SIDES.Anterior })
  // Starting WebGL is slow without a GPU, so it waits for the first surface, and then stays.
  const [needed, setNeeded] = useState(false)
  if (surfaces.length > 0 && !needed) setNeeded(true)
  const ball = useMemo(() => boundingBall(surfaces), [surfaces])
  const legend = surfaces.map(({ colour }) => colour).find((colour) => typeof colour !== 'string')

  const drag = ({ buttons, shiftKey, movementX, movementY, currentTarget, pointerId }: PointerEvent): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return
    setOrbit((old) => {
      if (buttons === 1 && !shiftKey) return turned(old, [movementX * RADIANS_PER_PIXEL, movementY * RADIANS_PER_PIXEL])
      const mmPerPixel = (2 * ball.radiusMm) / old.zoom / Math.min(width, height)
      return { ...old, panMm: [old.panMm[0] - movementX * mmPerPixel, old.panMm[1] - movementY * mmPerPixel] }
    })
  }
  const turnByKey = (event: KeyboardEvent): void => {
    if (!(event.key in KEY_TURNS)) return
    event.stopPropagation()
    setOrbit((old) => turned(old, KEY_TURNS[event.key]))
  }
  const sides = Object.entries(SIDES).map(([side, view]) => (
    <Tooltip key={side} label={`${side} view`}>
      <ActionIcon
        size="sm"
        variant="subtle"
        color="gray"
        fz="xs"
        aria-label={`${side} view`}
        onClick={() => setOrbit({ ...FITTED, ...view })}
      >
        {side[0]}
      </ActionIcon>
    </Tooltip>
  ))

  return (
    <ViewFrame
      title={title}
      controls={
        <>
          {busy && <Loader size="0.75rem" color="gray" role="status" aria-label="Building surfaces" />}
          <Group gap={0} ml="auto" wrap="nowrap">
            {oriented && surfaces.length > 0 && sides}
            {controls}
          </Group>
        </>
      }
    >
      <div
        ref={ref}
        className={classes.stage}
        role="application"
        aria-label="Surfaces. Drag or use the arrow keys to turn them; double-click to move the crosshairs there."
        tabIndex={0}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={turnByKey}
        onContextMenu={(event) => event.preventDefault()}
        onWheel={({ deltaY }) =>
          setOrbit((old) => ({ ...old, zoom: clamp(old.zoom * Math.exp(-deltaY / 600), 0.5, 20) }))
        }
      >
        {needed && width * height > 0 && (
          <Suspense>
            <SurfaceCanvas {...{ surfaces, orbit, width, height, onPick, ...ball }}>
              {oriented && (
                <OrientationLetters rightLps={cross(orbit.towards, orbit.up)} downLps={scale(orbit.up, -1)} />
              )}
              {legend && (
                <div className={classes.colourBar}>
                  <ColourBar {...legend} />
                </div>
              )}
            </SurfaceCanvas>
          </Suspense>
        )}
        {surfaces.length === 0 && (
          <div className={classes.notice}>
            <Message text={notice} />
          </div>
        )}
      </div>
    </ViewFrame>
  )
}
