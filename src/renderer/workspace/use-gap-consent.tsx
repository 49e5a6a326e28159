import { useState, type ReactNode } from 'react'
import { useStudySeries } from '../api/library.ts'
import { GapConsent } from '../controls/GapConsent.tsx'
import { useWorkspace } from './store.ts'

export interface Gaps {
  acceptGaps: boolean
  /** Slices of the open scan are missing, and the user has not agreed to go on. */
  blocked: boolean
  field: ReactNode
}

/** With `channels`, a gap in any series of the study offers the choice, since each of them may be an input. */
export function useGapConsent({ channels = false } = {}): Gaps {
  const series = useWorkspace((state) => state.series)
  const study = useStudySeries(series.studyId).data ?? []
  const [acceptGaps, setAcceptGaps] = useState(false)
  const offered = [series, ...(channels ? study : [])].some(({ gaps }) => gaps.length > 0)
  return {
    acceptGaps,
    blocked: series.gaps.length > 0 && !acceptGaps,
    field: offered && <GapConsent value={acceptGaps} onChange={setAcceptGaps} />,
  }
}
