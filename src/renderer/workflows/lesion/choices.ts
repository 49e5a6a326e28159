import { BACKGROUND_STROKE, STROKE_LABELS } from '../../../core/lesion/parameters.ts'
import type { Segmentation, Series } from '../../api/library.ts'

type Named = Pick<Series, 'id' | 'name' | 'modality' | 'dicom'>

const CONTRASTS = ['flair', 'dwi', 'adc', 't1ce', 't1', 't2', 'pd', 'ct']

const wordsOf = (name: string): string[] => name.toLowerCase().split(/[^a-z\d]+/)

const mentions = (name: string, channel: string): boolean =>
  wordsOf(name).some((word) => word === channel || word === `${channel}w`)

/** The channel name that a series suggests. FLAIR comes first, since its series are often called T2 FLAIR. */
export function contrastOf({ name, modality }: Named): string | undefined {
  if (modality === 'CT' || modality === 'US') return modality.toLowerCase()
  return CONTRASTS.find((contrast) => mentions(name, contrast))
}

function isChannel(channel: string, series: Named): boolean {
  return CONTRASTS.includes(channel) ? contrastOf(series) === channel : mentions(series.name, channel)
}

/** Whether a series may be a channel that nobody has said it is: not if its name gives another contrast. */
function mayBe(channel: string, series: Named): boolean {
  return !CONTRASTS.includes(channel) || (contrastOf(series) ?? channel) === channel
}

/**
 * The series of each channel. A folder of files is one study, though it may hold several people, so `case2_flair`
 * takes `case2_t1`, and no other T1 where the folder has several of one contrast.
 */
export function guessChannels(
  names: readonly string[],
  series: Named,
  study: readonly Named[],
): (string | undefined)[] {
  const stemOf = ({ name }: Named): string =>
    wordsOf(name)
      .filter((word) => ![...names, ...CONTRASTS].some((channel) => mentions(word, channel)))
      .join()
  const severalPeople =
    !series.dicom && names.some((name) => new Set(study.filter((one) => isChannel(name, one)).map(stemOf)).size > 1)
  const namesakes = study.filter((other) => stemOf(other) === stemOf(series))
  const candidates = [series, ...namesakes, ...(severalPeople ? [] : study)]
  const guesses = names.map((name) => candidates.find((candidate) => isChannel(name, candidate))?.id)
  if (!guesses[0] && !guesses.includes(series.id) && mayBe(names[0], series)) guesses[0] = series.id
  return guesses
}

/** The series of a study that each stand for a case: its first channel, and not the others again. */
export function casesOfStudy<S extends Named>(firstChannel: string, study: readonly S[]): S[] {
  const named = study.filter((series) => isChannel(firstChannel, series))
  const possible = study.filter((series) => mayBe(firstChannel, series))
  return [named, possible].find(({ length }) => length > 0) ?? study.slice(0, 1)
}

export function holdsStrokes({ origin, labels }: Segmentation): boolean {
  return (
    origin === 'manual' &&
    labels.some(({ value, name }) => value === BACKGROUND_STROKE && name === STROKE_LABELS[1].name)
  )
}

export function holdsLesions(segmentation: Segmentation): boolean {
  const { run, sourceRun, name, labels } = segmentation
  if (holdsStrokes(segmentation)) return false
  return (
    (run ?? sourceRun)?.workflow === 'lesion' ||
    [{ name }, ...labels].some((named) => /lesion|tumou?r/i.test(named.name))
  )
}

/** The latest segmentation that could be a case's labels. What a method made counts only once it is reviewed. */
export function guessLabels(segmentations: readonly Segmentation[]): Segmentation | undefined {
  const trusted = segmentations.filter(
    (own) => (own.origin !== 'automatic' || own.reviewed) && !holdsStrokes(own) && own !== guessMask(segmentations),
  )
  // Files arrive in no telling order, so among them the name that the command line reads decides.
  const meant = trusted.findLast(({ origin, name }) => origin !== 'imported' || name === 'labels')
  return trusted.findLast(holdsLesions) ?? meant ?? trusted.at(-1)
}

export function isRegion(segmentation: Segmentation): boolean {
  return /mask/i.test(segmentation.name) && !holdsLesions(segmentation)
}

/** A file called mask is the region only beside another segmentation; alone, it is the labels. */
export function guessMask(segmentations: readonly Segmentation[]): Segmentation | undefined {
  const masks = segmentations.filter(isRegion)
  return masks.length < segmentations.length ? masks.at(-1) : undefined
}
