import { blame } from '../../core/errors.ts'
import { compareMaps, type Comparison, type ComparisonOptions } from '../../core/metrics/comparison.ts'
import type { ScanSource } from '../../formats/read.ts'
import { withCartilage } from '../cartilage.ts'
import { defineJob } from '../job.ts'
import { readSegmentations, type SegmentationsRequest } from '../read-segmentations.ts'

export interface CompareRequest extends ComparisonOptions, SegmentationsRequest {
  reference: ScanSource
  test: ScanSource
  /** Leaves out the thickness of knee cartilage, which takes most of the time. */
  skipThickness?: boolean
}

export default defineJob('compare', async (request: CompareRequest, { compute, report }): Promise<Comparison> => {
  const { maps, warnings } = await readSegmentations([request.reference, request.test], request)
  const { reference, test, ...cartilage } = request.skipThickness
    ? { reference: maps[0], test: maps[1], warnings: [] }
    : await withCartilage(compute, maps[1], maps[0], request.pairs)
  const comparison = await blame(request.test.path, () => compareMaps(compute, reference!, test, request, report))
  return { ...comparison, warnings: [...warnings, ...comparison.warnings, ...cartilage.warnings] }
})
