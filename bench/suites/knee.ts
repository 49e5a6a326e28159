import { join } from 'node:path'
import { Compute } from '../../src/core/compute/compute.ts'
import { demoKnee } from '../../src/core/knee/demo.ts'
import { regrid, resampleLinear } from '../../src/core/volume/resample.ts'
import { perAxis, type Vec3 } from '../../src/core/volume/vector.ts'
import { spacingMm } from '../../src/core/volume/volume.ts'
import { readKneeModel } from '../../src/native-worker/knee-model.ts'
import { bothWays } from '../both-ways.ts'
import { realData, saved, scratchFolder, type Row } from '../measure.ts'

/** A clinical stack, a research scan, and ten times its voxels. A single slice of a knee is refused. */
const SIZES: Vec3[] = [
  [256, 256, 30],
  [384, 384, 160],
  [828, 828, 344],
]

function segmenting(input: string, image: string): AsyncIterable<Row> {
  return bothWays(input, async function* ({ api, row }) {
    const [seriesId] = (await api.run('imports', { paths: [image] })).seriesIds
    const [out, request] = [scratchFolder(), { seriesId, parameters: {} }]
    let bonesId = ''
    yield row('Knee, automatic', ['segment', 'knee', image, '--out', out], async () => {
      bonesId = (await api.run('knee/segment', request)).id
    })
    const bones = join(out, 'labels.nii.gz')
    yield row(
      'Cartilage, given the bones',
      ['segment', 'knee', image, '--bones', bones, '--out', scratchFolder()],
      () => api.run('knee/segment', { ...request, bonesId }),
    )
  })
}

export default async function* (): AsyncIterable<Row> {
  const { image } = demoKnee(new Compute(), await readKneeModel())
  for (const size of SIZES) {
    const grid = regrid(
      image,
      perAxis((axis) => (spacingMm(image)[axis] * image.dimensions[axis]) / size[axis]),
    )
    const path = await saved({ ...grid, voxels: new Int16Array(resampleLinear(image, grid).voxels) })
    yield* segmenting(`demo knee, ${size.join(' x ')}`, path)
  }
  yield* segmenting('DESS DICOM, 512 x 512 x 80', realData('knee/dicom/pykneer_dess_echo1'))
}
