import { BACKGROUND_STROKE, STROKE_LABELS } from '../../../core/lesion/parameters.ts'
import type { Segmentation, Series } from '../../api/library.ts'

type Named = Pick<Series, 'id' | 'name' | 'modality'>

const CONTRASTS = ['flair', 'dwi', 'adc', 't1ce', 't1', 't2', 'pd', 'ct']

const mentions = (name: string, channel: string): boolean =>
  name
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .some((word) => word === channel || word === `${channel}w`)

/** The channel name that a series suggests. FLAIR comes first, since its series are often called T2 FLAIR. */
export function contrastOf({ name, modality }: Named): string | undefined {
  if (modality === 'CT' || modality === 'US') return modality.toLowerCase()
  return CONTRASTS.find((contrast) => mentions(name, contrast))
}

/** The first of `candidates` whose name says that it is the channel. */
export function guessSeries<S extends Named>(channel: string, candidates: readonly S[]): S | undefined {
  return candidates.find((series) =>
    CONTRASTS.includes(channel) ? contrastOf(series) === channel : mentions(series.name, channel),
  )
}

/** Whether a series may be a channel that nobody has said it is: not if its name gives another contrast. */
export function mayBe(channel: string, series: Named): boolean {
  return !CONTRASTS.includes(channel) || (contrastOf(series) ?? channel) === channel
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
  return trusted.findLast(holdsLesions) ?? trusted.at(-1)
}

/** A file called mask is the region only beside another segmentation; alone, it is the labels. */
export function guessMask(segmentations: readonly Segmentation[]): Segmentation | undefined {
  const masks = segmentations.filter((own) => /mask/i.test(own.name) && !holdsLesions(own))
  return masks.length < segmentations.length ? masks.at(-1) : undefined
}
