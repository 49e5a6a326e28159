import { IconArrowsDiagonal, IconArrowsDiagonalMinimize2 } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { PlaneName } from '../../../core/volume/planes.ts'
import { ColourBar } from '../../viewer/Annotations.tsx'
import { IconButton } from '../IconButton.tsx'
import { toggleEnlarged } from '../navigation.ts'
import { useWorkspace } from '../store.ts'
import { planeColour, planeTitle } from '../units.ts'
import classes from '../workspace.module.css'
import { LabelSurfaces } from './LabelSurfaces.tsx'
import { useHeatLegend, useOverlays } from './layers.ts'
import { PlaneView, SliceSlider } from './PlaneView.tsx'

/** The three planes and the 3D view, or the one that is enlarged. */
export function Planes(): ReactNode {
  const series = useWorkspace((state) => state.series)
  const planes = useWorkspace((state) => state.planes)
  const current = useWorkspace((state) => state.plane)
  const enlarged = useWorkspace((state) => state.enlarged)
  const overlays = useOverlays(useWorkspace((state) => state.activeId))
  const legend = useHeatLegend()
  const flat = planes.length === 1
  const shown = planes.filter(({ name }) => !enlarged || name === enlarged)
  const enlarge = (view: PlaneName | '3D'): ReactNode => (
    <IconButton
      small
      label={enlarged ? 'Show all views' : 'Enlarge'}
      shortcut="L"
      icon={enlarged ? IconArrowsDiagonalMinimize2 : IconArrowsDiagonal}
      onClick={() => toggleEnlarged(view)}
    />
  )
  return (
    <div className={classes.views} data-layout={flat || enlarged ? 'one' : 'four'}>
      {shown.map((plane) => (
        <PlaneView
          key={plane.name}
          plane={plane}
          title={planeTitle(series, plane.name)}
          colour={flat ? undefined : planeColour(plane.name)}
          current={plane === current}
          overlays={overlays}
          controls={
            <>
              <SliceSlider plane={plane} name={planeTitle(series, plane.name)} />
              {!flat && enlarge(plane.name)}
            </>
          }
        >
          {legend && plane === shown[0] && <ColourBar {...legend} />}
        </PlaneView>
      ))}
      {!flat && (!enlarged || enlarged === '3D') && <LabelSurfaces controls={enlarge('3D')} />}
    </div>
  )
}
