import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { writeNifti } from '../../formats/nifti/write.ts'
import { eachScan } from '../each-scan.ts'
import { defineJob } from '../job.ts'

export default defineJob('convert', ({ path, out }: { path: string; out: string }, { report }) =>
  eachScan(path, report, async (found) => {
    const { volume, labelInfo, warnings, gaps } = await found.load()
    const file = `${found.name}.nii.gz`
    await mkdir(out, { recursive: true })
    await writeNifti(join(out, file), { ...volume, ...labelInfo, gaps })
    return { name: found.name, description: found.description, source: found.path, file, warnings }
  }),
)
