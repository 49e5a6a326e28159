import { join } from 'node:path'
import { blame } from '../../core/errors.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import { eachScan } from '../each-scan.ts'
import { defineJob } from '../job.ts'

export default defineJob('convert', ({ path, out }: { path: string; out: string }, { report }) =>
  eachScan(path, report, async (found) => {
    const { volume, labelInfo, warnings } = await found.load()
    const file = `${found.name}.nii.gz`
    await blame(found.path, () => writeNifti(join(out, file), { ...volume, ...labelInfo }))
    return { name: found.name, description: found.description, source: found.path, file, warnings }
  }),
)
