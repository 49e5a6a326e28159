import { useMemo, type ReactNode } from 'react'
import type { LabelMesh } from '../../../core/mesh/mesh-file.ts'
import type { LabelPair } from '../../../core/metrics/pairing.ts'
import { quantile, sortedSample } from '../../../core/volume/statistics.ts'
import { spacingMm } from '../../../core/volume/volume.ts'
import { roundLength } from '../../viewer/camera.ts'
import { DIVERGING } from '../../viewer/colours.ts'
import type { Surface } from '../../viewer/surface.ts'
import { SurfaceView } from '../../viewer/SurfaceView.tsx'
import { useSavedQuery } from '../editing/use-saved-query.ts'
import { jumpTo } from '../navigation.ts'
import { requestMeshes } from '../requests.ts'
import { useWorkspace } from '../store.ts'
import { EnlargeButton } from '../views/EnlargeButton.tsx'
import { SURFACE_PAUSE_MS, withoutWrapping } from '../views/LabelSurfaces.tsx'
import type { Sides } from './sides.ts'

const UNPAIRED_COLOUR = '#707070'

/** The test's surfaces, coloured by their distance to the reference. */
export function DistanceSurfaces({
  reference,
  test,
  pairs,
  shown,
  figuresReady,
}: Sides & { shown: LabelPair[]; figuresReady: boolean }): ReactNode {
  const oriented = useWorkspace((state) => !state.series.orientationUnknown)
  const voxelMm = useWorkspace((state) => Math.min(...spacingMm(state.image)))
  const meshes = useSavedQuery(
    ['distances', pairs],
    figuresReady ? [reference.id, test.id] : [],
    SURFACE_PAUSE_MS,
    (signal) => requestMeshes({ id: test.id, reference: reference.id, pairs }, signal),
  )
  const surfaces = useMemo(() => {
    const wanted = meshes.data?.filter(({ label }) => shown.some((pair) => pair.test.includes(label))) ?? []
    return colourByDistance(withoutWrapping(wanted, test.labels), voxelMm)
  }, [meshes.data, shown, test.labels, voxelMm])
  return (
    <SurfaceView
      title="Distance"
      surfaces={surfaces}
      notice={meshes.error?.message ?? (meshes.data ? 'The test has no such surface.' : 'Building surfaces…')}
      busy={meshes.updating}
      oriented={oriented}
      controls={<EnlargeButton view="3D" />}
      onPick={jumpTo}
    />
  )
}

/** The scale spans all but the farthest vertices, so that a stray island does not flatten it, and at least two voxels. */
function colourByDistance(meshes: LabelMesh[], voxelMm: number): Surface[] {
  const far = meshes.map(({ distancesMm = [0] }) => quantile(sortedSample(distancesMm.map(Math.abs)), 0.98) || 0)
  const limitMm = roundLength(2.5 * Math.max(2 * voxelMm, ...far))
  const legend = { title: 'Outside reference, mm', scale: DIVERGING, range: [-limitMm, limitMm] as const }
  return meshes.map((mesh) => ({
    ...mesh,
    colour: mesh.distancesMm ? { ...legend, values: mesh.distancesMm } : UNPAIRED_COLOUR,
  }))
}
