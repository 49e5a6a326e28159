import { InputError } from '../../core/errors.ts'
import { lesionParameters } from '../../core/lesion/parameters.ts'
import type { ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { STROKES_METHOD, writeLesions } from '../lesion/result.ts'
import { followStrokes, type StrokeScan } from '../lesion/stroke-scan.ts'
import { stopwatch } from '../segmentation/stopwatch.ts'

interface Request {
  scan: StrokeScan
  strokes: ScanSource
  threshold: number
  out: string
}

export default defineJob('segment-strokes', async ({ scan, strokes, threshold, out }: Request, { compute }) => {
  const { timingsMs, lap } = stopwatch()
  const { inputs, warnings, prediction } = await followStrokes(compute, scan, strokes)
  if (!prediction) throw new InputError('Paint some lesion and some background first.')
  lap('predict')
  const parameters = { minVolumeMm3: lesionParameters.parse({}).minVolumeMm3 }
  return writeLesions(
    out,
    { ...prediction, threshold },
    { method: STROKES_METHOD, parameters, inputs, warnings, timingsMs },
    true,
  )
})
