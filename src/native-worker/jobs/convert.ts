import { join } from 'node:path'
import { blame } from '../../core/errors.ts'
import { findScans } from '../../formats/find.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import { defineJob } from '../job.ts'

export default defineJob('convert', async ({ path, out }: { path: string; out: string }, { report }) => {
  const { scans, skipped } = await findScans(path)
  const warnings = skipped.map((file) => `${file.path}: ${file.reason}`)
  const files: string[] = []
  for (const found of scans) {
    report({ fraction: files.length / scans.length, stage: 'Converting' })
    const scan = await blame(found.path, () => found.load())
    warnings.push(...scan.warnings)
    files.push(`${found.name}.nii.gz`)
    await writeNifti(join(out, files.at(-1)!), { ...scan.volume, ...scan.labelInfo })
  }
  return { files, warnings }
})
