import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { sameGrid, type Grid } from '../../core/volume/volume.ts'
import { checkBelongs } from '../../formats/belonging.ts'
import { bestReferenced } from '../../formats/dicom/references.ts'
import type { DicomHeaders, DicomReferences } from '../../formats/scan.ts'
import type { Filing } from './describe.ts'
import { areContrasts, inMatchingFolders, isMaskWord, numbersOf, withoutChannelNumber, wordsOf } from './names.ts'

/** A series that a mask may belong to. */
export interface KnownSeries extends Pick<Filing, 'name' | 'patient' | 'studyId' | 'dicom'> {
  id: string
  folder: string
  fingerprint: string
  grid: Grid
  masks: { fingerprint?: string; sharedId?: string }[]
}

/** A series among the files of this import, new or not, as it is named there. */
export interface MetSeries extends KnownSeries {
  path: string
}

export interface Match {
  /** One series, or several contrasts of one subject on one grid. */
  series: KnownSeries[]
  /** Why it may be the wrong scan. The user is told at once, and the mask keeps them as warnings. */
  doubts: string[]
}

const BY_HAND = 'select its scan and choose Import mask'
const CHECK = 'Check that it is the right scan.'

async function headersOf({ folder }: KnownSeries): Promise<DicomHeaders> {
  return JSON.parse(await readFile(join(folder, 'dicom.json'), 'utf8'))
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
    if (!best) continue
    const { series } = best.image
    return { series: [series], doubts: [...best.warnings, ...otherPatient(filing, series)] }
  }
  throw new InputError('this segmentation was drawn on a scan that is not in the library; import that first')
}

/** For a mask that the user puts on a series of their own choice. Only DICOM on both sides can contradict them. */
export async function matchChosen(
  dicom: DicomHeaders | undefined,
  filing: Filing,
  chosen: KnownSeries,
): Promise<Match> {
  if (!dicom || !chosen.dicom) return { series: [chosen], doubts: [] }
  const volume = chosen.grid
  const frames = checkBelongs({ volume, dicom }, { volume, dicom: await headersOf(chosen) })
  return { series: [chosen], doubts: [...frames, ...otherPatient(filing, chosen)] }
}

function otherPatient({ patient }: Filing, series: KnownSeries): string[] {
  const same = patient.id === series.patient.id && patient.name === series.patient.name
  return same ? [] : [`The mask's headers name another patient than the scan's. ${CHECK}`]
}

/**
 * The scans on a label volume's grid: from its folder, in this import (`met`) or else an earlier one, or else from the
 * rest of this import. Subjects often share a grid, so names decide, as with `case7_flair` and `case7_seg`. A mask that
 * could be of several subjects is left to the user.
 */
export function matchVolumeMask(
  grid: Grid,
  mask: Filing & { path: string },
  known: KnownSeries[],
  met: MetSeries[],
): Match {
  const beside = met.filter(({ dicom, path }) => !dicom && dirname(path) === dirname(mask.path))
  const earlier = known.filter(({ studyId }) => studyId.startsWith(mask.studyId))
  const near = [beside, earlier].find(({ length }) => length > 0) ?? met
  const fitting = [...new Map(near.map((one) => [one.id, one])).values()].filter((one) => sameGrid(one.grid, grid))
  if (fitting.length === 0) throw new InputError(`this mask is on the grid of no scan beside it; ${BY_HAND}`)
  const inFolder = near !== met
  const named = namedBy(mask, fitting, inFolder)
  const series = named.length > 0 ? named : onlySubject(mask, fitting, inFolder)

  let doubt: string | undefined
  if (near === earlier) {
    // A folder such as Downloads holds one patient after another, under the same names.
    doubt = 'The mask was attached to a scan that was imported earlier from its folder.'
  } else if (named.length > 0 && wordsOf(named[0].name).length > 0) {
    const homeFits = inFolder || met.some(({ id, path }) => id === named[0].id && inMatchingFolders(mask.path, path))
    if (!homeFits) doubt = 'The mask was attached by its name to a scan from another folder.'
  } else {
    const aloneInFolder = inFolder && near.every(({ name }) => wordsOf(name).length === 0)
    const namesNobody = inFolder && wordsOf(mask.name).every(isMaskWord) && (named.length > 0 || series.length === 1)
    if (!aloneInFolder && !namesNobody) doubt = 'The mask was attached by its grid alone: the names do not tell.'
  }
  return { series, doubts: doubt ? [`${doubt} ${CHECK}`] : [] }
}

/** A folder's scan may have been replaced by another person's, and its mask left behind. */
export function leftBehind(mask: Filing, fingerprint: string, known: KnownSeries[]): string[] {
  const taken = ({ studyId, masks }: KnownSeries): boolean =>
    studyId.startsWith(mask.studyId) && masks.some((other) => other.fingerprint === fingerprint)
  return !mask.dicom && known.some(taken) ? [`The same mask is already on another scan from its folder. ${CHECK}`] : []
}

/** The scans with the longest name that the mask's holds, if they are of one subject. */
function namedBy(mask: Filing, scans: KnownSeries[], inFolder: boolean): KnownSeries[] {
  const [words, numbers] = [wordsOf(mask.name), numbersOf(mask.name)]
  const names = new Set(scans.map(({ name }) => name))
  const subjectOf = ({ name }: KnownSeries): string => withoutChannelNumber(name, names, mask.name)
  const named = scans.filter((scan) => {
    const name = subjectOf(scan)
    const own = wordsOf(name)
    // In `images/7.nii` and `labels/7.nii` the name must say something, where in one folder `t1` beside `seg` will do.
    if (scan.dicom || (own.length === 0 && (!inFolder || numbers.length > 0))) return false
    return own.every((word) => words.includes(word)) && numbersOf(name).every((number, at) => number === numbers[at])
  })
  const longest = Math.max(...named.map((scan) => wordsOf(subjectOf(scan)).length))
  const best = named.filter((scan) => wordsOf(subjectOf(scan)).length === longest)
  const kindsOf = (key: (scan: KnownSeries) => string): number => new Set(best.map(key)).size
  const oneSubject = kindsOf((scan) => [scan.studyId, wordsOf(subjectOf(scan))].join()) === 1
  return oneSubject && kindsOf(({ name }) => name) === best.length ? best : []
}

/** Where no name points at a scan, the grid may still leave only one subject. */
function onlySubject({ name }: Filing, scans: KnownSeries[], inFolder: boolean): KnownSeries[] {
  const numbered = numbersOf(name).length > 0
  const oneStudy = scans.every(({ studyId }) => studyId === scans[0].studyId)
  const fits =
    scans.length === 1
      ? !numbered || scans[0].dicom || numbersOf(scans[0].name).length === 0
      : inFolder &&
        oneStudy &&
        !numbered &&
        wordsOf(name).every(isMaskWord) &&
        areContrasts(scans.map((scan) => scan.name))
  if (!fits) throw new InputError(`the names do not tell which scan this mask is of; ${BY_HAND}`)
  return scans
}
