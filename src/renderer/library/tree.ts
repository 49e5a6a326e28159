import { inNaturalOrder } from '../../core/natural-order.ts'
import type { SeriesRow } from '../../service/features/series.ts'
import { dicomDate } from './format.ts'

export const SORT_ORDERS = {
  imported: 'Last imported',
  name: 'Patient name',
  date: 'Study date',
  unreviewed: 'To review first',
} as const

export type SortOrder = keyof typeof SORT_ORDERS

/** A line of the list. A patient's or a study's line stands for all of its series, found by the search or not. */
export interface Line {
  kind: 'patient' | 'study' | 'series'
  key: string
  series: SeriesRow[]
}

interface Patient extends Line {
  studies: { line: Line; series: { line: Line; text: string }[] }[]
}

/** So that "muller" finds Müller. */
function searchable(text: string): string {
  return text.normalize('NFD').replaceAll(/\p{M}/gu, '').toLowerCase()
}

function latest(series: SeriesRow[], field: 'createdAt' | 'studyDate'): string {
  return series.reduce((best, row) => (row[field] > best ? row[field] : best), '')
}

/** Patients in order, each with its studies, newest first, and their series by number. */
export function arrange(rows: SeriesRow[], order: SortOrder, nameOf: (row: SeriesRow) => string): Patient[] {
  const textOf = (row: SeriesRow): string =>
    searchable(
      [
        nameOf(row),
        row.patient.name,
        row.patient.id,
        dicomDate(row.studyDate),
        row.studyDescription,
        row.name,
        row.modality,
        row.notes,
      ].join(' '),
    )
  const byNumber = (a: SeriesRow, b: SeriesRow): number =>
    Number(a.dicom?.seriesNumber ?? 0) - Number(b.dicom?.seriesNumber ?? 0) || inNaturalOrder(a.name, b.name)
  const patients = Array.from(
    Map.groupBy(rows, ({ patient }) => patient.key),
    ([key, series]) => {
      const newestFirst = [...Map.groupBy(series, ({ studyId }) => studyId)].sort(([, [a]], [, [b]]) =>
        b.studyDate.localeCompare(a.studyDate),
      )
      const studies = newestFirst.map(([key, series]) => ({
        line: { kind: 'study', key: `study-${key}`, series } as const,
        series: series
          .toSorted(byNumber)
          .map((row) => ({ line: { kind: 'series', key: row.id, series: [row] } satisfies Line, text: textOf(row) })),
      }))
      const waiting = series.some(({ segmentations }) => segmentations.reviewed === 0 && segmentations.total > 0)
      const imported = latest(series, 'createdAt')
      const rank = {
        imported,
        name: nameOf(series[0]),
        date: latest(series, 'studyDate'),
        unreviewed: `${Number(waiting)}${imported}`,
      }[order]
      return { kind: 'patient', key, series, studies, rank } as const
    },
  )
  return patients.sort((a, b) =>
    order === 'name' ? inNaturalOrder(a.rank, b.rank) : Number(a.rank < b.rank) - Number(a.rank > b.rank),
  )
}

/** The lines to show: the series that have every word of `search`, under their patients and studies. */
export function linesOf(patients: Patient[], search: string, folded: ReadonlySet<string>): Line[] {
  const words = searchable(search)
    .split(/[\s,^]+/)
    .filter(Boolean)
  return patients.flatMap((patient) => {
    const within = patient.studies.flatMap(({ line, series }) => {
      const found = series.filter(({ text }) => words.every((word) => text.includes(word))).map(({ line }) => line)
      const { studyDate, studyDescription } = line.series[0]
      const needsHeading = studyDate || studyDescription || patient.studies.length > 1
      return found.length > 0 && needsHeading ? [line, ...found] : found
    })
    if (within.length === 0) return []
    return folded.has(patient.key) && words.length === 0 ? [patient] : [patient, ...within]
  })
}
