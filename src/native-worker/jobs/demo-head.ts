import { join } from 'node:path'
import { syntheticHead } from '../../core/brain/demo/scan.ts'
import { LESION } from '../../core/volume/anatomy-codes.ts'
import { BRAIN_LABELS } from '../../core/volume/label-tables.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import { defineJob } from '../job.ts'

export default defineJob('demo-head', async ({ out }: { out: string }, { report }) => {
  report({ fraction: 0, stage: 'Drawing a synthetic head' })
  const { images, labels, lesions } = syntheticHead([1.1, 1.1, 1.2], ['t1', 'flair'])
  const files = {
    image: images.t1,
    flair: images.flair,
    labels: { ...labels, labels: BRAIN_LABELS },
    lesions: { ...lesions, labels: [{ value: 1, name: 'Lesion', colour: '#e6553f', anatomy: LESION }] },
  }
  await Promise.all(Object.entries(files).map(([name, volume]) => writeNifti(join(out, `${name}.nii.gz`), volume)))
})
