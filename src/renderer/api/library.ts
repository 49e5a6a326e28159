import { useQueries, useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { Label, LabelVoxels } from '../../core/volume/labels.ts'
import type { Voxels } from '../../core/volume/volume.ts'
import type { Segmentation, Series } from '../../library/records.ts'
import type segmentationsFeature from '../../service/features/segmentations.ts'
import type { default as seriesFeature, SeriesRow } from '../../service/features/series.ts'
import { apiUrl, changing, featureClient, json, queryClient, request, voxelsOf } from './client.ts'

export type { Segmentation, Series, SeriesRow }

const series = featureClient<typeof seriesFeature>('series')
const segmentations = featureClient<typeof segmentationsFeature>('segmentations')

export function useAllSeries(enabled = true): UseQueryResult<SeriesRow[]> {
  return useQuery({
    queryKey: ['library', 'rows'],
    queryFn: () => json(series.index.$get()),
    structuralSharing: false,
    enabled,
  })
}

export function useSeries(id: string): UseQueryResult<Series> {
  return useQuery({ queryKey: ['library', 'series', id], queryFn: () => json(series[':id'].$get({ param: { id } })) })
}

export function useStudySeries(studyId: string): UseQueryResult<Series[]> {
  const queryFn = (): Promise<Series[]> => json(series['of-study'][':id'].$get({ param: { id: studyId } }))
  return useQuery({ queryKey: ['library', 'study', studyId], queryFn })
}

const segmentationsKey = (seriesId: string): string[] => ['library', 'segmentations', seriesId]

function fetchSegmentations(seriesId: string): Promise<Segmentation[]> {
  return json(segmentations['of-series'][':id'].$get({ param: { id: seriesId } }))
}

/** Oldest first. */
export function useSegmentations(seriesId: string): UseQueryResult<Segmentation[]> {
  return useQuery({ queryKey: segmentationsKey(seriesId), queryFn: () => fetchSegmentations(seriesId) })
}

const onceAllHaveCome = (lists: { data?: Segmentation[] }[]): Segmentation[] | undefined =>
  lists.length > 0 && lists.every(({ data }) => data) ? lists.flatMap(({ data }) => data!) : undefined

/** Nothing until every list has come. */
export function useSegmentationsOf(many: readonly { id: string }[] = []): Segmentation[] | undefined {
  const queries = many.map(({ id }) => ({ queryKey: segmentationsKey(id), queryFn: () => fetchSegmentations(id) }))
  return useQueries({ queries, combine: onceAllHaveCome })
}

export function thumbnailUrl(seriesId: string): string {
  return apiUrl(`series/${seriesId}/thumbnail`)
}

export function fetchSeriesVoxels(id: string): Promise<Voxels> {
  return voxelsOf(series[':id'].voxels.$get({ param: { id } }))
}

/** On the grid of its own series, or of another of the study. */
export function fetchLabelVoxels(id: string, ontoSeriesId?: string): Promise<LabelVoxels> {
  const answer = segmentations[':id'].voxels.$get({ param: { id }, query: { onto: ontoSeriesId } })
  return voxelsOf(answer) as Promise<LabelVoxels>
}

/** One of `run.maps`, on the grid of the series. */
export function fetchMapVoxels(id: string, name: string): Promise<Voxels> {
  return voxelsOf(segmentations[':id'].maps[':name'].$get({ param: { id, name } }))
}

export function updateSeries(
  id: string,
  changes: Partial<Pick<Series, 'name' | 'notes'> & { patientName: string; modality: 'MR' | 'CT' | 'US' }>,
): Promise<Series> {
  return changing(json(series[':id'].$patch({ param: { id }, json: changes })))
}

/** `null` goes back to the default. */
export async function saveWindow(id: string, window: Series['window']): Promise<void> {
  queryClient.setQueryData<Series>(['library', 'series', id], (old) => old && { ...old, window })
  await series[':id'].$patch({ param: { id }, json: { window } })
}

export function createSegmentation(seriesId: string, blank: { name: string; labels: Label[] }): Promise<Segmentation> {
  return changing(json(segmentations.index.$post({ json: { seriesId, ...blank } })))
}

/** A copy that can be edited, on the same series unless another of the study is given. */
export function copySegmentation(id: string, copy: { name?: string; seriesId?: string } = {}): Promise<Segmentation> {
  return changing(json(segmentations[':id'].copy.$post({ param: { id }, json: copy })))
}

export function updateSegmentation(
  id: string,
  changes: Partial<Pick<Segmentation, 'name' | 'notes' | 'labels' | 'side' | 'reviewed'>>,
): Promise<Segmentation> {
  return changing(json(segmentations[':id'].$patch({ param: { id }, json: changes })))
}

/**
 * `runs` are triples of offset, length and label. The edit is on disk once this resolves. Send a segmentation's edits
 * one after another; sending one twice does no harm.
 */
export async function saveEdits(id: string, runs: Uint32Array): Promise<Segmentation> {
  const response = await request(apiUrl(`segmentations/${id}/edits`), { method: 'POST', body: runs as BodyInit })
  const saved: Segmentation = await response.json()
  queryClient.setQueryData<Segmentation[]>(segmentationsKey(saved.seriesId), (list) =>
    list?.map((other) => (other.id === id ? saved : other)),
  )
  return saved
}
