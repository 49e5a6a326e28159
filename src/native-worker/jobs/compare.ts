import { blame } from '../../core/errors.ts'
import { compareMaps, type Comparison, type ComparisonOptions } from '../../core/metrics/comparison.ts'
import type { ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { readSegmentations, type SegmentationsRequest } from '../read-segmentations.ts'

export interface CompareRequest extends ComparisonOptions, SegmentationsRequest {
  reference: ScanSource
  test: ScanSource
}

export default defineJob('compare', async (request: CompareRequest, { compute, report }): Promise<Comparison> => {
  const { maps, warnings } = await readSegmentations([request.reference, request.test], request)
  const comparison = await blame(request.test.path, () => compareMaps(compute, maps[0], maps[1], request, report))
  return { ...comparison, warnings: [...warnings, ...comparison.warnings] }
})
