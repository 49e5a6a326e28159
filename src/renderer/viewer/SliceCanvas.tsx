import { useLayoutEffect, useRef, type ReactNode } from 'react'
import { SliceViewport, type Frame } from './slice-viewport.ts'
import classes from './viewer.module.css'

/** Give it a new key for slices of another size. */
export function SliceCanvas({ grey, projection, smooth, overlays }: Frame): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const viewport = useRef<SliceViewport>(null)
  useLayoutEffect(() => {
    const created = (viewport.current = new SliceViewport(element.current!))
    return () => created.destroy()
  }, [])
  useLayoutEffect(
    () => viewport.current!.show({ grey, projection, smooth, overlays }),
    [grey, projection, smooth, overlays],
  )
  const [width, height] = projection.size
  return <div ref={element} className={classes.fill} style={{ width, height }} aria-hidden />
}
