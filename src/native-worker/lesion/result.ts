import { findLesions, type Lesion } from '../../core/lesion/lesions.ts'
import { PROBABILITY_MAP } from '../../core/lesion/parameters.ts'
import { totalOf } from '../../core/lesion/pass.ts'
import type { Prediction } from '../../core/lesion/segment.ts'
import { withVoxels } from '../../core/volume/volume.ts'
import { writeSegmentation, type RunRecord, type Segmentation } from '../segmentation/result.ts'

export interface LesionList {
  lesionCount: number
  /** Largest first, and no more than `MOST_LISTED`. */
  lesions: Lesion[]
}

export interface LesionDetails extends LesionList {
  threshold: number
}

export type LesionRun = RunRecord<LesionDetails>

type Facts = Pick<Segmentation<LesionDetails>, 'method' | 'inputs' | 'warnings' | 'timingsMs'> & {
  parameters: Record<string, unknown> & { minVolumeMm3: number }
}

const MOST_LISTED = 1000
export const STROKES_METHOD = 'strokes'

export const shortList = (lesions: Lesion[]): LesionList => ({
  lesionCount: lesions.length,
  lesions: lesions.slice(0, MOST_LISTED),
})

/** Thresholds a prediction and writes it as a segmentation. With several labels each also has a map of its own. */
export function writeLesions(
  out: string,
  { probabilities, labels, threshold }: Prediction,
  facts: Facts,
  saveMaps: boolean,
): Promise<LesionRun> {
  const { map, lesions } = findLesions(probabilities, labels, {
    threshold,
    minVolumeMm3: facts.parameters.minVolumeMm3,
  })
  const range = [0, 1] as const
  const total = withVoxels(map, totalOf(probabilities.map(({ voxels }) => voxels)))
  const ofClasses = labels.map(({ value, name }, k) => ({
    name: `${PROBABILITY_MAP}-${value}`,
    title: `Probability of ${name}`,
    range,
    volume: probabilities[k],
  }))
  const maps = [
    { name: PROBABILITY_MAP, title: 'Lesion probability', range, volume: total },
    ...(labels.length > 1 ? ofClasses : []),
  ]
  return writeSegmentation(out, {
    workflow: 'lesion',
    ...facts,
    parameters: { ...facts.parameters, threshold },
    labels: { ...map, origin: facts.method === STROKES_METHOD ? 'semiautomatic' : 'automatic' },
    maps: saveMaps ? maps : [],
    details: { threshold, ...shortList(lesions) },
  })
}
