import { lesionParameters } from '../../core/lesion/parameters.ts'
import type { Label } from '../../core/volume/labels.ts'
import { withVoxels } from '../../core/volume/volume.ts'
import { readScan } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { writeLesions } from '../lesion/result.ts'
import type { RunRecord } from '../segmentation/result.ts'

interface Request {
  run: RunRecord
  labels: Label[]
  /** The file of each label's probability. */
  maps: string[]
  threshold: number
  out: string
}

/** The same result at another threshold. */
export default defineJob('threshold-lesions', async ({ run, labels, maps, threshold, out }: Request) => {
  const scans = await Promise.all(maps.map((path) => readScan({ path })))
  const probabilities = scans.map(({ volume }) => withVoxels(volume, new Float32Array(volume.voxels)))
  const { method, inputs, warnings, timingsMs } = run
  const parameters = { ...run.parameters, minVolumeMm3: lesionParameters.parse(run.parameters).minVolumeMm3 }
  return writeLesions(
    out,
    { labels, probabilities, threshold },
    { method, parameters, inputs, warnings, timingsMs },
    true,
  )
})
