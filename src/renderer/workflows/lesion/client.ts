import { useQueries } from '@tanstack/react-query'
import type feature from '../../../service/features/lesion.ts'
import { featureClient } from '../../api/client.ts'
import { fetchSegmentations, type Segmentation } from '../../api/library.ts'

export const client = featureClient<typeof feature>('lesion')

/** What both ways of finding lesions need to know of the open scan, besides its channels. */
export interface ScanOptions {
  maskId?: string
  acceptGaps: boolean
}

/** The segmentations of each series; none while they load. */
export function useSegmentationsOf(series: readonly { id: string }[]): Segmentation[][] {
  const queries = series.map(({ id }) => ({
    queryKey: ['library', 'segmentations', id],
    queryFn: () => fetchSegmentations(id),
  }))
  return useQueries({ queries }).map(({ data = [] }) => data)
}
