import { sortedSample } from '../../core/volume/statistics.ts'
import type { Scan } from '../../formats/scan.ts'
import { isMaskWord, wordsOf } from './names.ts'

/** No scan has so few grey values. */
const MOST_UNNAMED_LABELS = 16
/** An atlas has about a hundred labels, and an 8-bit scan about 250 values. */
const MOST_NAMED_LABELS = 150

/** A volume file holds labels if it says so, or if it is of whole numbers and either few of them or named so. */
export function looksLikeMask({ volume, labelInfo }: Scan, name: string): boolean {
  if (labelInfo) return true
  const values = [...new Set(sortedSample(volume.voxels))]
  const most = wordsOf(name).some(isMaskWord) ? MOST_NAMED_LABELS : MOST_UNNAMED_LABELS
  return values.length <= most && values.every((value) => Number.isInteger(value) && value >= 0)
}
