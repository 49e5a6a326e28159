import type { ReactNode } from 'react'
import { planeColour, planeTitle } from '../plane-names.ts'
import { useWorkspace } from '../store.ts'
import classes from '../workspace.module.css'
import { LabelSurfaces } from './LabelSurfaces.tsx'
import { useOverlays } from './layers.ts'
import { PlaneView, SliceSlider } from './PlaneView.tsx'

/** The three planes and the 3D view, or the one that is enlarged. */
export function Planes(): ReactNode {
  const series = useWorkspace((state) => state.series)
  const planes = useWorkspace((state) => state.planes)
  const current = useWorkspace((state) => state.plane)
  const enlarged = useWorkspace((state) => state.enlarged)
  const overlays = useOverlays(useWorkspace((state) => state.activeId))
  const flat = planes.length === 1
  const shown = planes.filter(({ name }) => !enlarged || name === enlarged)
  return (
    <div className={classes.views} data-layout={flat || enlarged ? 'one' : 'four'}>
      {shown.map((plane) => (
        <PlaneView
          key={plane.name}
          view={plane.name}
          plane={plane}
          title={planeTitle(series, plane.name)}
          colour={flat ? undefined : planeColour(plane.name)}
          current={plane === current}
          overlays={overlays}
          controls={<SliceSlider plane={plane} name={planeTitle(series, plane.name)} />}
        />
      ))}
      {!flat && (!enlarged || enlarged === '3D') && <LabelSurfaces />}
    </div>
  )
}
