import { rmSync } from 'node:fs'
import { normal, seededRandom } from '../../src/core/random.ts'
import { scaling } from '../../src/core/volume/affine.ts'
import { imagesOf, writeImages } from '../../test/support/dicom.ts'
import {
  fastestOf,
  findPeer,
  realData,
  scratchFolder,
  timeCommand,
  timeLamina,
  type Measurement,
  type Row,
} from '../measure.ts'

const DISTINCT_SLICES = 20

/** A CT of a noisy cylinder, which packs about as well as a real one. */
function writeCt(side: number, count: number): string {
  const random = seededRandom(1)
  const slices = Array.from({ length: DISTINCT_SLICES }, () =>
    Uint16Array.from({ length: side * side }, (_, at) => {
      const inside = Math.hypot((at % side) - side / 2, Math.floor(at / side) - side / 2) < 0.4 * side
      return inside ? 1064 + 15 * normal(random) : 24 + 4 * normal(random)
    }),
  )
  const grid = { dimensions: [side, side, count] as const, voxelToLps: scaling([0.7, 0.7, 0.625]) }
  const ct = {
    SOPClassUID: '1.2.840.10008.5.1.4.1.1.2',
    Modality: 'CT',
    BitsStored: 12,
    RescaleSlope: 1,
    RescaleIntercept: -1024,
  }
  const images = imagesOf({ ...grid, voxels: slices[0] }, ct)
  return writeImages(
    scratchFolder(),
    images.map((image, k) => ({ ...image, PixelData: slices[k % DISTINCT_SLICES] })),
  )
}

function convert(input: string, folder: string, files: number, runs: number): Row {
  const timeInto = (run: (out: string) => Measurement): Measurement =>
    fastestOf(runs, () => {
      const out = scratchFolder()
      const measurement = run(out)
      rmSync(out, { recursive: true })
      return measurement
    })
  const ours = timeInto((out) => timeLamina('convert', folder, '--out', out))
  const dcm2niix = findPeer('dcm2niix')
  // Its fastest compression, like ours, and on all cores where pigz is installed.
  const peer = dcm2niix && timeInto((out) => timeCommand(dcm2niix, '-b', 'n', '-z', 'y', '-1', '-o', out, folder))
  const note = `${((1000 * ours.seconds) / files).toFixed(2)} ms a file`
  return { task: 'DICOM to .nii.gz', input, ours, peer: peer ? { name: 'dcm2niix', ...peer } : undefined, note }
}

export default function* (): Iterable<Row> {
  for (const [side, count, runs] of [
    [512, 1000, 1],
    [128, 1000, 2],
    [128, 3000, 2],
    [128, 10_000, 1],
  ]) {
    const folder = writeCt(side, count)
    yield convert(`${count.toLocaleString('en')} slices of ${side} x ${side}`, folder, count, runs)
    rmSync(folder, { recursive: true })
  }
  yield convert('DESS knee, 80 slices of 512 x 512', realData('knee/dicom/pykneer_dess_echo1'), 80, 2)
}
