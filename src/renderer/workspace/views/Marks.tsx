import type { ReactNode } from 'react'
import { transformVector } from '../../../core/volume/affine.ts'
import type { Plane } from '../../../core/volume/planes.ts'
import { norm, subtract } from '../../../core/volume/vector.ts'
import { lengthUnit } from '../../shell/units.ts'
import type { Projection } from '../../viewer/camera.ts'
import { planeColour } from '../plane-names.ts'
import { activeLabel, usePreferences, useWorkspace, type Drawing } from '../store.ts'
import { isOnSlice } from '../tools/gesture.ts'
import classes from '../workspace.module.css'

interface Props {
  plane: Plane
  projection: Projection
}

/** The crosshairs leave the voxel itself in clear view. */
const GAP_PIXELS = 9

/** What is drawn over a slice in screen space: crosshairs, rulers, the open polygon and the brush. */
export function Marks({ plane, projection }: Props): ReactNode {
  const cursor = useWorkspace((state) => state.cursor)
  const rulers = useWorkspace((state) => state.rulers)
  return (
    <svg className={classes.marks} aria-hidden>
      <Crosshairs plane={plane} projection={projection} />
      {rulers.map(
        (ruler, at) => isOnSlice(ruler, plane, cursor) && <Ruler key={at} ruler={ruler} projection={projection} />,
      )}
      <ToolMark plane={plane} projection={projection} />
    </svg>
  )
}

function Crosshairs({ plane, projection }: Props): ReactNode {
  const [x, y] = projection.toScreen(useWorkspace((state) => state.cursor))
  const planes = useWorkspace((state) => state.planes)
  const shown = usePreferences((state) => state.crosshairs)
  const [width, height] = projection.size
  const lines = {
    [plane.across]: `M${x} 0V${y - GAP_PIXELS}M${x} ${y + GAP_PIXELS}V${height}`,
    [plane.down]: `M0 ${y}H${x - GAP_PIXELS}M${x + GAP_PIXELS} ${y}H${width}`,
  }
  return planes.map(
    ({ name, normal }) =>
      shown &&
      lines[normal] && <path key={name} className={classes.crosshair} d={lines[normal]} stroke={planeColour(name)} />,
  )
}

function Ruler({ ruler: { points }, projection }: { ruler: Drawing; projection: Projection }): ReactNode {
  const series = useWorkspace((state) => state.series)
  const ends = points.map(projection.toScreen)
  const [x, y] = ends[0][1] < ends[1][1] ? ends[0] : ends[1]
  const length = norm(transformVector(series.grid.voxelToLps, subtract(points[1], points[0])))
  return (
    <g className={classes.ruler}>
      <polyline points={ends.join(' ')} />
      {ends.map(([cx, cy], end) => (
        <circle key={end} cx={cx} cy={cy} r={3} />
      ))}
      <text x={x} y={y - 9}>
        {length.toFixed(1)} {lengthUnit(series)}
      </text>
    </g>
  )
}

function ToolMark({ plane, projection }: Props): ReactNode {
  const { tool, polygon, cursor } = useWorkspace()
  const hover = useWorkspace((state) => (state.hover?.plane === plane ? state.hover.index : undefined))
  const colour = useWorkspace((state) => activeLabel(state)?.colour)
  const brushMm = usePreferences((state) => state.brushMm)
  if (polygon && isOnSlice(polygon, plane, cursor)) {
    const corners = [...polygon.points, ...(hover ? [hover] : [])].map(projection.toScreen)
    return (
      <g className={classes.toolMark} stroke={colour ?? '#fff'}>
        <polyline points={corners.join(' ')} />
        <circle cx={corners[0][0]} cy={corners[0][1]} r={4} />
      </g>
    )
  }
  if (!hover || !['brush', 'eraser', 'threshold'].includes(tool)) return null
  const [cx, cy] = projection.toScreen(hover)
  return (
    <circle
      className={classes.toolMark}
      cx={cx}
      cy={cy}
      r={(brushMm / 2) * projection.pixelsPerMm}
      stroke={(tool !== 'eraser' && colour) || '#fff'}
    />
  )
}
