import { useMemo, type ReactNode } from 'react'
import type { LabelMesh } from '../../../core/mesh/mesh-file.ts'
import { BRAIN_LABELS } from '../../../core/volume/label-tables.ts'
import type { Label } from '../../../core/volume/labels.ts'
import { SurfaceView } from '../../viewer/SurfaceView.tsx'
import { useSavedQuery } from '../editing/use-saved-query.ts'
import { jumpTo } from '../navigation.ts'
import { requestMeshes } from '../requests.ts'
import { activeSegmentation, useWorkspace } from '../store.ts'
import { EnlargeButton } from './EnlargeButton.tsx'

/** Surfaces take the solver a moment, so they wait for a pause in the drawing. */
export const SURFACE_PAUSE_MS = 1500

/** CSF wraps the brain and would be all that is seen, so it is shown only by itself. */
export function withoutWrapping(meshes: LabelMesh[], labels: Label[] = []): LabelMesh[] {
  const csf = labels.find(({ name }) => name === BRAIN_LABELS[0].name)
  return meshes.length > 1 ? meshes.filter(({ label }) => label !== csf?.value) : meshes
}

export function LabelSurfaces(): ReactNode {
  const active = useWorkspace(activeSegmentation)
  const hidden = useWorkspace((state) => state.hidden)
  const fromPanel = useWorkspace((state) => state.surfaces)
  const oriented = useWorkspace((state) => !state.series.orientationUnknown)
  const ids = active && !fromPanel ? [active.id] : []
  const meshes = useSavedQuery(['meshes'], ids, SURFACE_PAUSE_MS, (signal) => requestMeshes({ id: ids[0] }, signal))
  const labels = active?.labels
  const surfaces = useMemo(() => {
    const colours = new Map(labels?.map(({ value, colour }) => [value, colour]))
    const visible = meshes.data?.filter(({ label }) => colours.has(label) && !hidden.has(label)) ?? []
    return withoutWrapping(visible, labels).map((mesh) => ({ ...mesh, colour: colours.get(mesh.label)! }))
  }, [meshes.data, labels, hidden])
  const empty = active ? 'No visible label has any voxels.' : 'Surfaces appear here once there is a segmentation.'
  return (
    <SurfaceView
      title="3D"
      surfaces={fromPanel ?? surfaces}
      notice={meshes.error?.message ?? (meshes.updating ? 'Building surfaces…' : empty)}
      busy={meshes.updating}
      oriented={oriented}
      controls={<EnlargeButton view="3D" />}
      onPick={jumpTo}
    />
  )
}
