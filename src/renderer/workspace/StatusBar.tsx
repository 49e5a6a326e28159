import { Text } from '@mantine/core'
import type { ReactNode } from 'react'
import { transformPoint } from '../../core/volume/affine.ts'
import { perAxis } from '../../core/volume/vector.ts'
import { offsetAt } from '../../core/volume/volume.ts'
import { formatValue } from '../shell/units.ts'
import { useUnsaved } from './editing/label-document.ts'
import { useWorkspace } from './store.ts'
import { TOOLS } from './tools/tools.ts'
import { labelAt } from './tools/view-tools.ts'
import classes from './workspace.module.css'

export function StatusBar(): ReactNode {
  const hint = useWorkspace((state) => TOOLS[state.tool].hint)
  const unoriented = useWorkspace((state) => state.series.orientationUnknown)
  return (
    <div className={classes.status}>
      {unoriented && (
        <Text span inherit c="yellow.4">
          Orientation unknown: left and right cannot be told
        </Text>
      )}
      <Readout />
      <span className={classes.hint}>{hint}</span>
      <SaveState />
    </div>
  )
}

/** The voxel under the pointer, or else the one at the crosshairs. */
function Readout(): ReactNode {
  const state = useWorkspace()
  const { image, series, hover, cursor, heatMap } = state
  const pointed = hover && offsetAt(image, hover.index) !== undefined ? hover.index : cursor
  const index = perAxis((axis) => Math.round(pointed[axis]))
  const offset = offsetAt(image, index)!
  // Not "L 93", as on a scanner: a file's origin may lie anywhere, and a point on the right would seem to be left.
  const place = transformPoint(image.voxelToLps, index).map((mm) => mm.toFixed(1))
  const value = image.voxels[offset]
  return (
    <span className={classes.readout} data-testid="readout">
      <span>
        Value <b>{Number.isNaN(value) ? 'none' : formatValue(value)}</b>
      </span>
      {heatMap && (
        <span>
          Map <b>{formatValue(Number(heatMap.voxels[offset].toFixed(4)))}</b>
        </span>
      )}
      <span>Voxel {index.map((at) => at + 1).join(', ')}</span>
      {!series.orientationUnknown && <span>LPS {place.join(', ')} mm</span>}
      <b>{labelAt(state, index)?.name}</b>
    </span>
  )
}

function SaveState(): ReactNode {
  const unsaved = useUnsaved((state) => state.documents)
  const edited = useWorkspace((state) => state.edits > 0)
  const working = useWorkspace((state) => state.busy === 'operation')
  const failed = unsaved.some(({ failure }) => failure)
  const saving = unsaved.length > 0 ? 'Saving…' : edited && 'All edits saved'
  return (
    <Text span inherit role="status" c={failed ? 'red.4' : undefined} miw="6.5rem" ta="right">
      {failed ? 'Not saved' : working ? 'Working…' : saving}
    </Text>
  )
}
