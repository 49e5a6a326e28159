import { useEffect, useRef, type ReactNode } from 'react'
import type { Vec3 } from '../../core/volume/vector.ts'
import { SurfaceScene } from './surface-scene.ts'
import type { Orbit, Surface } from './surface.ts'
import classes from './viewer.module.css'

const HAS_WEBGL2 = new OffscreenCanvas(1, 1).getContext('webgl2') !== null

interface Props {
  surfaces: readonly Surface[]
  orbit: Orbit
  centreLps: Vec3
  radiusMm: number
  width: number
  height: number
  onPick(pointLps: Vec3): void
  children: ReactNode
}

export function SurfaceCanvas(props: Props): ReactNode {
  if (HAS_WEBGL2) return <Scene {...props} />
  return (
    <div className={classes.notice}>
      The 3D view needs WebGL2, which this computer does not offer. The planes, editing and figures work without it.
    </div>
  )
}

function Scene({ surfaces, orbit, centreLps, radiusMm, width, height, onPick, children }: Props): ReactNode {
  const element = useRef<HTMLCanvasElement>(null)
  const scene = useRef<SurfaceScene>(null)
  useEffect(() => {
    const created = (scene.current = new SurfaceScene(element.current!))
    return () => created.destroy()
  }, [])
  useEffect(() => scene.current!.setSurfaces(surfaces), [surfaces])
  useEffect(() => {
    if (surfaces.length > 0) scene.current!.draw(orbit, centreLps, radiusMm, [width, height])
  }, [surfaces, orbit, centreLps, radiusMm, width, height])
  // The stage captures the pointer, and so receives the clicks.
  useEffect(() => {
    const stage = element.current!.parentElement!
    const pick = ({ offsetX, offsetY }: MouseEvent): void => {
      const point = scene.current!.pick([offsetX, offsetY])
      if (point) onPick(point)
    }
    stage.addEventListener('dblclick', pick)
    return () => stage.removeEventListener('dblclick', pick)
  }, [onPick])
  return (
    <>
      <canvas ref={element} className={classes.fill} aria-hidden />
      {children}
    </>
  )
}
