import { findConsensus, type LabelAgreement } from '../../core/metrics/consensus.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import type { ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { readSegmentations, type SegmentationsRequest } from '../read-segmentations.ts'

export interface ConsensusRequest extends SegmentationsRequest {
  segmentations: ScanSource[]
  /** A NIfTI file for the consensus, on the first segmentation's grid. */
  out?: string
}

export interface Agreement {
  labels: LabelAgreement[]
  warnings: string[]
}

export default defineJob('consensus', async (request: ConsensusRequest, { report }): Promise<Agreement> => {
  const { maps, warnings } = await readSegmentations(request.segmentations, request)
  report({ fraction: 0.5, stage: 'Finding the consensus' })
  const { consensus, labels } = findConsensus(maps)
  if (request.out) await writeNifti(request.out, consensus)
  return { labels, warnings }
})
