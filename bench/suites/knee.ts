import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { Compute } from '../../src/core/compute/compute.ts'
import { demoKnee } from '../../src/core/knee/demo.ts'
import { regrid, resampleLinear } from '../../src/core/volume/resample.ts'
import { perAxis, type Vec3 } from '../../src/core/volume/vector.ts'
import { spacingMm } from '../../src/core/volume/volume.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { readKneeModel } from '../../src/native-worker/knee-model.ts'
import { realData, scratchFolder, timeLamina, type Row } from '../measure.ts'

/** A clinical stack, a research scan, and one with four times its voxels. */
const SIZES: Vec3[] = [
  [256, 256, 30],
  [384, 384, 160],
  [640, 640, 240],
]
const TRAINING_CASES = 10

function segment(input: string, image: string, ...options: string[]): Row {
  const ours = timeLamina('segment', 'knee', image, ...options, '--out', scratchFolder())
  return { task: options.includes('--bones') ? 'Cartilage, given the bones' : 'Knee, automatic', input, ours }
}

export default async function* (): AsyncIterable<Row> {
  const { image, labels } = demoKnee(new Compute(), await readKneeModel())
  const [imagePath, labelsPath] = ['image.nii.gz', 'labels.nii.gz'].map((name) => join(scratchFolder(), name))
  await writeNifti(labelsPath, labels)
  for (const size of SIZES) {
    const grid = regrid(
      image,
      perAxis((axis) => (spacingMm(image)[axis] * image.dimensions[axis]) / size[axis]),
    )
    await writeNifti(imagePath, { ...grid, voxels: new Int16Array(resampleLinear(image, grid).voxels) })
    const input = `demo knee, ${size.join(' x ')}`
    yield segment(input, imagePath)
    if (size !== SIZES[1]) continue
    yield { ...segment(input, imagePath, '--threads', '1'), note: 'one thread' }
    yield segment(input, imagePath, '--bones', labelsPath)
  }
  yield segment('DESS DICOM, 512 x 512 x 80', realData('knee/dicom/pykneer_dess_echo1'))
  const folder = realData('knee/labels_oai_zib_uq')
  const cases = readdirSync(folder)
    .slice(0, TRAINING_CASES)
    .map((name) => join(folder, name))
  const ours = timeLamina('train', 'knee', ...cases, '--out', join(scratchFolder(), 'knee.model'))
  yield { task: 'Train knee', input: `${TRAINING_CASES} label maps, 384 x 384 x 160`, ours }
}
