import type { ReactNode } from 'react'
import type feature from '../../../service/features/lesion.ts'
import { featureClient } from '../../api/client.ts'
import type { Series } from '../../api/library.ts'

export const client = featureClient<typeof feature>('lesion')

/** What both ways of finding lesions need to know of the open scan, besides its channels. */
export interface ScanProps {
  series: Series
  options: { maskId?: string; acceptGaps: boolean }
  /** The controls that set `options`. */
  scanFields: ReactNode
  /** Slices are missing, and the user has not agreed to go on. */
  blocked: boolean
}
