import { connectedComponents } from '../filters/components.ts'
import { sum } from '../numbers.ts'
import type { Mask } from '../volume/volume.ts'
import { ratio, type Figures } from './definitions.ts'

function countLesions(mask: Mask, other: Mask): { all: number; touched: number } {
  const { ids, sizes } = connectedComponents(mask, true)
  const touched = new Uint8Array(sizes.length)
  for (let offset = 0; offset < ids.length; offset++) touched[ids[offset]] |= other.voxels[offset]
  return { all: sizes.length - 1, touched: sum(touched.subarray(1)) }
}

/** Lesion by lesion, of two masks of 0 and 1 on one grid. */
export function detectionFigures(reference: Mask, test: Mask): Figures {
  const [wanted, found] = [countLesions(reference, test), countLesions(test, reference)]
  const [sensitivity, precision] = [ratio(wanted.touched, wanted.all), ratio(found.touched, found.all)]
  return {
    referenceLesions: wanted.all,
    testLesions: found.all,
    missedLesions: wanted.all - wanted.touched,
    falseLesions: found.all - found.touched,
    lesionSensitivity: sensitivity,
    lesionPrecision: precision,
    lesionF1: sensitivity && precision ? (2 * sensitivity * precision) / (sensitivity + precision) : 0,
  }
}
