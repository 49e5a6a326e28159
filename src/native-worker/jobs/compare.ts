import { blame } from '../../core/errors.ts'
import { compareMaps, type Comparison, type ComparisonOptions } from '../../core/metrics/comparison.ts'
import { isUnscaled } from '../../core/volume/volume.ts'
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

export interface CompareResult extends Comparison {
  /** The reference is a picture with no pixel size, so its figures are to be given in pixels. */
  unscaled: boolean
}

export default defineJob('compare', async (request: CompareRequest, { compute, report }): Promise<CompareResult> => {
  const { maps, warnings } = await readSegmentations([request.reference, request.test], request)
  const { reference, test, ...cartilage } = request.skipThickness
    ? { reference: maps[0], test: maps[1], warnings: [] }
    : await withCartilage(compute, maps[1], maps[0], request.pairs)
  const comparison = await blame(request.test.path, () => compareMaps(compute, reference!, test, request, report))
  return {
    ...comparison,
    unscaled: isUnscaled(maps[0]),
    warnings: [...warnings, ...comparison.warnings, ...cartilage.warnings],
  }
})
