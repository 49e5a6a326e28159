import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { sortedSample } from '../../core/volume/statistics.ts'
import { sameGrid, type Grid } from '../../core/volume/volume.ts'
import { bestReferenced } from '../../formats/dicom/references.ts'
import type { DicomHeaders, DicomReferences, Scan } from '../../formats/scan.ts'
import type { Filing } from './describe.ts'

/** A series that a mask may belong to. */
export interface KnownSeries extends Pick<Filing, 'name' | 'studyId' | 'dicom'> {
  id: string
  folder: string
  fingerprint: string
  grid: Grid
  maskFingerprints: string[]
}

export interface Match {
  series: KnownSeries[]
  warnings: string[]
}

/** No scan has so few grey values. */
const MOST_UNNAMED_LABELS = 16
/** An atlas has about a hundred labels, and an 8-bit scan about 250 values. */
const MOST_NAMED_LABELS = 150
const MASK_WORD = /^(labels?|labelmap|masks?|a?d?seg|segmentation|gt|truth|roi|lesions?)$/
const CONTRAST = /(?<![a-z])(t[12](ce?|gd|[wnf])?|pdw?|flair|ir|dwi|adc|ct|pet|image|img|brain|000\d$)(?![a-z\d])/g
const BY_HAND = 'select its scan and choose Import mask'

/** The words and numbers of a name, but for those that only say which contrast it is. */
function wordsOf(name: string): string[] {
  return (
    name
      .toLowerCase()
      .replaceAll(CONTRAST, ' ')
      .match(/\p{L}+|\d+/gu) ?? []
  )
}

/** A volume file holds labels if it says so, or if it is of whole numbers and either few of them or named so. */
export function looksLikeMask({ volume, labelInfo }: Scan, name: string): boolean {
  if (labelInfo) return true
  const values = [...new Set(sortedSample(volume.voxels))]
  const most = wordsOf(name).some((word) => MASK_WORD.test(word)) ? MOST_NAMED_LABELS : MOST_UNNAMED_LABELS
  return values.length <= most && values.every((value) => Number.isInteger(value) && value >= 0)
}

/** The series that a SEG or RTSTRUCT was drawn on. */
export async function matchDicomMask(refersTo: DicomReferences, filing: Filing, known: KnownSeries[]): Promise<Match> {
  // Anonymisers reuse identifiers, so a series of another study must be named, not merely share a frame of reference.
  const related = known.filter(
    ({ dicom, studyId }) => dicom && (studyId === filing.studyId || refersTo.seriesUids.includes(dicom.seriesUid)),
  )
  const inStudy = related.filter(({ studyId }) => studyId === filing.studyId)
  const elsewhere = related.filter(({ studyId }) => studyId !== filing.studyId)
  for (const group of new Set(elsewhere.map(({ studyId }) => studyId)).size === 1 ? [inStudy, elsewhere] : [inStudy]) {
    const candidates = await Promise.all(group.map(async (series) => ({ series, dicom: await headersOf(series) })))
    const best = bestReferenced(refersTo, candidates)
    if (best) return { series: [best.image.series], warnings: best.warnings }
  }
  throw new InputError('this segmentation was drawn on a scan that is not in the library; import that first')
}

/** For a SEG or RTSTRUCT that the user puts on a series of their own choice. */
export function foreignMaskWarnings({ frameOfReferenceUid }: DicomReferences, { dicom }: KnownSeries): string[] {
  if (!dicom || dicom.frameOfReferenceUid === frameOfReferenceUid) return []
  return ['The mask was drawn in another frame of reference, perhaps of another patient. Check its position.']
}

async function headersOf({ folder }: KnownSeries): Promise<DicomHeaders> {
  return JSON.parse(await readFile(join(folder, 'dicom.json'), 'utf8'))
}

/**
 * The scans on a label volume's grid, from its folder or else from the same import. Subjects often share a grid, so
 * among several the names decide, as with `case7_flair` and `case7_seg`, and a doubtful mask is left to the user.
 */
export function matchVolumeMask(grid: Grid, filing: Filing, known: KnownSeries[], met: KnownSeries[]): Match {
  const beside = [...known, ...met].filter(({ studyId }) => studyId === filing.studyId)
  const near = new Map((beside.length > 0 ? beside : met).map((series) => [series.id, series]))
  const fitting = [...near.values()].filter((series) => sameGrid(series.grid, grid))
  if (fitting.length === 0) throw new InputError(`this mask is on the grid of no scan beside it; ${BY_HAND}`)
  const words = wordsOf(filing.name)
  const numbersOf = (words: string[]): string[] => words.filter((word) => /\d/.test(word))
  const named = fitting.filter(({ name, dicom }) => {
    const own = wordsOf(name)
    // In `images/7.nii` and `labels/7.nii` the name must say something, where in one folder `t1` beside `seg` will do.
    if (dicom || (own.length === 0 && (beside.length === 0 || numbersOf(words).length > 0))) return false
    return own.every((word) => words.includes(word)) && numbersOf(own).every((n, at) => n === numbersOf(words)[at])
  })
  const longest = Math.max(...named.map(({ name }) => wordsOf(name).length))
  const best = named.filter(({ name }) => wordsOf(name).length === longest)
  if (best.length > 0 && new Set(best.map(({ studyId }) => studyId)).size === 1) return { series: best, warnings: [] }
  if (
    beside.length > 0 &&
    words.some((word) => MASK_WORD.test(word)) &&
    numbersOf(words).length === 0 &&
    areContrasts(fitting)
  ) {
    return { series: fitting, warnings: ['The mask was attached to every scan on its grid in its folder.'] }
  }
  const [only] = fitting
  const numbered = !only.dicom && numbersOf(words).length > 0 && numbersOf(wordsOf(only.name)).length > 0
  if (fitting.length > 1 || numbered)
    throw new InputError(`the names do not tell which scan this mask is of; ${BY_HAND}`)
  const guess = 'The mask was attached to the only scan on its grid in the same import. Check that it is the right one.'
  return { series: fitting, warnings: beside.length > 0 ? [] : [guess] }
}

/** Whether the scans are named like `t1_mprage` and `t2_tse`, which tells of one subject's several contrasts. */
function areContrasts(scans: KnownSeries[]): boolean {
  const leading = scans.map(
    ({ name }) =>
      name
        .toLowerCase()
        .matchAll(CONTRAST)
        .find(({ index }) => index === 0)?.[0],
  )
  return !leading.includes(undefined) && new Set(leading).size > 1
}
