import type { LesionDetails } from '../../../native-worker/lesion/result.ts'
import type { Segmentation } from '../../api/library.ts'
import { jumpTo, selectSegmentation } from '../../workspace/panel.ts'

/** Also goes to the largest lesion, which may well lie in none of the slices on screen. */
export function showResult({ id, run }: Segmentation): void {
  const [largest] = (run!.details as LesionDetails).lesions
  if (selectSegmentation(id) && largest) jumpTo(largest.positionLps)
}
