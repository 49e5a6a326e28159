import { writeFile } from 'node:fs/promises'
import { totalOf } from '../../core/lesion/pass.ts'
import type { ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'
import { followStrokes, openStrokeScan, type StrokeScan } from '../lesion/stroke-scan.ts'

interface Request {
  scan: StrokeScan
  /**
   * Without it the scan is only made ready. `out` receives a byte per voxel, the probability of lesion out of 255, or
   * nothing if there are too few strokes.
   */
  preview?: { strokes: ScanSource; out: string }
}

export default defineJob('preview-strokes', async ({ scan, preview }: Request, { compute }): Promise<void> => {
  if (!preview) return void (await openStrokeScan(compute, scan))
  const { prediction } = await followStrokes(compute, scan, preview.strokes)
  const lesion = prediction ? totalOf(prediction.probabilities.map(({ voxels }) => voxels)) : new Float32Array()
  const bytes = new Uint8ClampedArray(lesion.length)
  for (let offset = 0; offset < bytes.length; offset++) if (lesion[offset] > 0) bytes[offset] = 255 * lesion[offset]
  await writeFile(preview.out, bytes)
})
