import { listLesions } from '../../core/lesion/lesions.ts'
import { readLabelMap, type ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { shortList } from '../lesion/result.ts'

export default defineJob('list-lesions', async (labels: ScanSource) =>
  shortList(listLesions((await readLabelMap(labels)).map)),
)
