import { writeNifti } from '../../formats/nifti/write.ts'
import { readLabelMap } from '../../formats/read.ts'
import type { ExportRequest, ExportResult } from '../export/request.ts'
import { defineJob } from '../job.ts'

export default defineJob('export', async (request: ExportRequest): Promise<ExportResult> => {
  const { map, warnings } = await readLabelMap(request.labels)
  await writeNifti(request.out, { ...map, ...request.info })
  return { files: [request.out], notes: [], warnings }
})
