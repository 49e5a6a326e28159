import type { ReactNode } from 'react'
import { directionLetters } from '../../core/volume/planes.ts'
import { scale, type Vec3 } from '../../core/volume/vector.ts'
import { roundLength, type Projection } from './camera.ts'
import type { ColourScale } from './colours.ts'
import classes from './viewer.module.css'

export function OrientationLetters({ rightLps, downLps }: { rightLps: Vec3; downLps: Vec3 }): ReactNode {
  const edges = { left: scale(rightLps, -1), right: rightLps, top: scale(downLps, -1), bottom: downLps }
  return Object.entries(edges).map(([edge, direction]) => (
    <span key={edge} className={classes.letter} data-edge={edge}>
      {directionLetters(direction)}
    </span>
  ))
}

export function ScaleBar({ projection, unit }: { projection: Projection; unit: string }): ReactNode {
  const length = roundLength(projection.size[0] / 4 / projection.pixelsPerMm)
  return (
    <span className={classes.scaleBar} style={{ width: length * projection.pixelsPerMm }} data-testid="scale-bar">
      {Number(length.toPrecision(1))} {unit}
    </span>
  )
}

export interface Legend {
  title: string
  scale: ColourScale
  range: readonly [number, number]
}

export function ColourBar({ title, scale: colours, range: [low, high] }: Legend): ReactNode {
  return (
    <div className={classes.legend}>
      {title}
      <div className={classes.gradient} style={{ background: `linear-gradient(to right, ${colours.join()})` }} />
      <div className={classes.ticks}>
        {[low, (low + high) / 2, high].map((value, tick) => (
          <span key={tick}>{Number(value.toPrecision(3))}</span>
        ))}
      </div>
    </div>
  )
}
