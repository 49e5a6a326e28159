import type { Segmentation } from '../../api/library.ts'
import { guessChannels, guessLabels, guessMask } from './choices.ts'
import type { ListedSeries } from './Selects.tsx'

/** What the user has set for a case. The rest is guessed from names; a `maskId` of null is no mask. */
export interface CaseChoices {
  labelsId?: string
  maskId?: string | null
  channels?: Record<string, string | undefined>
}

/** A series with segmentations, as a training case. */
export interface TrainingCase {
  series: ListedSeries
  study: ListedSeries[]
  segmentations: Segmentation[]
  labelsId?: string
  maskId?: string
  /** The series of each channel. */
  channelIds: (string | undefined)[]
}

export function resolveCase(
  { series, study, segmentations }: Pick<TrainingCase, 'series' | 'study' | 'segmentations'>,
  names: readonly string[],
  { labelsId, maskId, channels }: CaseChoices,
): TrainingCase {
  const guesses = guessChannels(names, series, study)
  return {
    series,
    study,
    segmentations,
    labelsId: labelsId ?? guessLabels(segmentations)?.id,
    maskId: maskId === undefined ? guessMask(segmentations)?.id : (maskId ?? undefined),
    channelIds: names.map((name, index) => channels?.[name] ?? guesses[index]),
  }
}

export function isComplete({ labelsId, channelIds }: TrainingCase): boolean {
  return labelsId !== undefined && channelIds.every(Boolean)
}
