import { useQuery } from '@tanstack/react-query'
import { useEffect, useMemo } from 'react'
import { withVoxels } from '../../../core/volume/volume.ts'
import { showError } from '../../shell/notify.ts'
import { fetchMapVoxels } from '../../api/library.ts'
import type { Legend } from '../../viewer/Annotations.tsx'
import { DIVERGING, HEAT } from '../../viewer/colours.ts'
import { heatOverlay, labelOverlay, type LabelStyle, type Overlay } from '../../viewer/overlays.ts'
import { activeLabel, ownHeat, segmentationOf, storedHeat, update, usePreferences, useWorkspace } from '../store.ts'

/** Keeps `heatMap` in step with the map that is asked for. */
export function useHeatLoading(): void {
  const grid = useWorkspace((state) => state.series.grid)
  const id = useWorkspace((state) => segmentationOf(state, storedHeat(state)?.segmentationId)?.id)
  const name = useWorkspace((state) => storedHeat(state)?.map)
  const { data, error } = useQuery({
    queryKey: ['map-voxels', id, name],
    queryFn: () => fetchMapVoxels(id!, name!),
    enabled: id !== undefined,
    staleTime: Infinity,
    gcTime: 0,
  })
  const voxels = useWorkspace((state) => ownHeat(state)?.voxels) ?? data
  useEffect(() => update({ heatMap: voxels && withVoxels(grid, voxels) }), [voxels, grid])
  useEffect(() => void (error && showError('The map cannot be shown', error)), [error])
}

export function useHeatLegend(): Legend | undefined {
  const record = useWorkspace(
    (state) =>
      ownHeat(state) ??
      segmentationOf(state, storedHeat(state)?.segmentationId)?.run?.maps.find(
        ({ name }) => name === storedHeat(state)?.map,
      ),
  )
  return useMemo(() => {
    if (!record) return undefined
    const [low, high] = record.range ?? [0, 1]
    // A map of errors has its zero in the middle.
    const reach = Math.max(-low, high)
    const signed = low < -reach / 4
    return { title: record.title, range: signed ? [-reach, reach] : [low, high], scale: signed ? DIVERGING : HEAT }
  }, [record])
}

/** What lies under the labels: the heat map, and the tint that shows where the threshold brush paints. */
export function useUnderlays(): Overlay[] {
  const legend = useHeatLegend()
  const map = useWorkspace((state) => state.heatMap)
  const threshold = useWorkspace((state) => state.heat?.threshold)
  const opacity = usePreferences((state) => state.heatOpacity)
  const image = useWorkspace((state) => state.image)
  const range = useWorkspace((state) => (state.tool === 'threshold' ? state.range : undefined))
  const tint = useWorkspace((state) => activeLabel(state)?.colour)
  return useMemo(() => {
    const shown = threshold === undefined ? undefined : ([threshold, Infinity] as const)
    return [
      map && legend && heatOverlay(map, { ...legend, shown, opacity }),
      range && tint && heatOverlay(image, { scale: [tint], range: [0, 1], shown: range, opacity: 0.16 }),
    ].filter((overlay) => typeof overlay === 'function')
  }, [map, legend, threshold, opacity, image, range, tint])
}

/** How labels are drawn, but for their colours. Nothing while they are switched off. */
function useLabelStyle(): Omit<LabelStyle, 'colours'> | undefined {
  const { fill, outline, opacity } = usePreferences()
  const shown = useWorkspace((state) => state.labelsShown)
  return useMemo(
    () => (shown ? { fillOpacity: fill ? opacity : 0, outline } : undefined),
    [shown, fill, outline, opacity],
  )
}

/** The underlays and one segmentation. It is a new list after every change of the voxels, so that views redraw. */
export function useOverlays(id: string | undefined, recolour?: ReadonlyMap<number, string>): Overlay[] {
  const underlays = useUnderlays()
  const style = useLabelStyle()
  const labels = useWorkspace((state) => segmentationOf(state, id)?.labels)
  const map = useWorkspace((state) => state.documents.get(id ?? '')?.map)
  const hidden = useWorkspace((state) => state.hidden)
  const drawn = useWorkspace((state) => state.drawn)
  return useMemo(() => {
    if (!map || !labels || !style || drawn === undefined) return underlays
    const all = recolour ?? labels.map(({ value, colour }) => [value, colour] as const)
    const colours = new Map([...all].filter(([value]) => !hidden.has(value)))
    return [...underlays, labelOverlay(map, { ...style, colours })]
  }, [underlays, style, labels, map, hidden, recolour, drawn])
}
