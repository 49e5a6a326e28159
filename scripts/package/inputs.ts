// Made-up scans with known answers, for trying an installed Lamina.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { Compute } from '../../src/core/compute/compute.ts'
import { demoKnee } from '../../src/core/knee/demo.ts'
import { IDENTITY } from '../../src/core/volume/affine.ts'
import type { Volume } from '../../src/core/volume/volume.ts'
import { writeNifti } from '../../src/formats/nifti/write.ts'
import { readKneeModel } from '../../src/native-worker/knee-model.ts'
import { imagesOf, writeImages } from '../../test/support/dicom.ts'

const ENCODERS = [
  { library: 'libjpeg-turbo-8bit', name: 'JPEGEncoder', syntax: '1.2.840.10008.1.2.4.50' },
  { library: 'charls', name: 'JpegLSEncoder', syntax: '1.2.840.10008.1.2.4.80' },
  { library: 'openjpeg', name: 'J2KEncoder', syntax: '1.2.840.10008.1.2.4.90' },
  { library: 'openjph', name: 'HTJ2KEncoder', syntax: '1.2.840.10008.1.2.4.201' },
]
const [WIDTH, HEIGHT] = [64, 48]

/** Each slice is flat, which even lossy JPEG keeps. */
export const SLICES: Volume<Uint8Array> = {
  dimensions: [WIDTH, HEIGHT, ENCODERS.length],
  voxelToLps: IDENTITY,
  voxels: Uint8Array.from(
    { length: WIDTH * HEIGHT * ENCODERS.length },
    (_, at) => 40 * Math.floor(at / (WIDTH * HEIGHT) + 1),
  ),
}

/** A series with a slice for each codec that comes as WebAssembly. */
async function writeCompressedDicom(folder: string): Promise<void> {
  const frame = { width: WIDTH, height: HEIGHT, bitsPerSample: 8, componentCount: 1 }
  const images = imagesOf(SLICES).map(async (image, slice) => {
    const { library, name, syntax } = ENCODERS[slice]
    const codec = await createRequire(import.meta.url)(`@cornerstonejs/codec-${library}/wasmjs`)({ print() {} })
    const encoder = new codec[name]()
    encoder.getDecodedBuffer({ ...frame, isSigned: false, isUsingColorTransform: false }).set(image.PixelData)
    encoder.encode()
    return { ...image, TransferSyntaxUID: syntax, PixelData: [Buffer.from(encoder.getEncodedBuffer())] }
  })
  writeImages(folder, await Promise.all(images))
}

/** Writes `dicom/`, and for `brain` and `knee` a NAME.nii with its NAME-truth.nii. */
export async function writeInputs(folder: string): Promise<void> {
  await writeCompressedDicom(join(folder, 'dicom'))
  const head = syntheticHead([2, 2, 2], ['t1'])
  const knee = demoKnee(new Compute(), await readKneeModel())
  const volumes = { brain: head.images.t1, 'brain-truth': head.labels, knee: knee.image, 'knee-truth': knee.labels }
  for (const [name, volume] of Object.entries(volumes)) await writeNifti(join(folder, `${name}.nii`), volume)
}
