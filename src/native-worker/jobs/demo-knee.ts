import { join } from 'node:path'
import { demoKnee } from '../../core/knee/demo.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import { defineJob } from '../job.ts'
import { readKneeModel } from '../knee-model.ts'

export default defineJob('demo-knee', async ({ out }: { out: string }, { compute, report }) => {
  report({ fraction: 0.1, stage: 'Drawing a knee' })
  const { image, labels } = demoKnee(compute, await readKneeModel())
  await Promise.all([writeNifti(join(out, 'image.nii.gz'), image), writeNifti(join(out, 'labels.nii.gz'), labels)])
})
