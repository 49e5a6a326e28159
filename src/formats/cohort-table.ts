import type { Measurement } from '../core/metrics/measurements.ts'
import { mean, sum } from '../core/numbers.ts'
import { figuresOf, measurementColumns, type Column } from './columns.ts'
import { formatCsv } from './csv.ts'

export interface MeasuredSubject {
  rows: readonly Measurement[]
  unscaled: boolean
}

/** Ready to be shown: a row per structure, with a cell under each heading but the first. */
export interface StructureTable {
  headings: string[]
  rows: { name: string; colour: string; cells: string[] }[]
}

/** One figure of one structure, over the subjects that have it. */
interface Statistic {
  structure: Measurement
  column: Column
  count: number
  mean: number
  /** The sample standard deviation, which one subject does not have. */
  sd?: number
}

const OF_A_SUBJECT: Column['key'][] = ['testMl', 'testThicknessMm', 'dice']
const OF_A_COHORT: Column['key'][] = [...OF_A_SUBJECT, 'hd95Mm', 'assdMm']

function statisticsOf(subjects: readonly MeasuredSubject[]): Statistic[] {
  const samples = subjects.flatMap(({ rows, unscaled }) => {
    const columns = measurementColumns(unscaled)
    return rows.flatMap((structure) => {
      // A reference that leaves out a structure says nothing about it. One that Lamina missed counts, with a Dice of 0.
      const unjudged = structure.comparison?.missing === 'reference'
      const figures = figuresOf(unjudged ? { ...structure, comparison: undefined } : structure)
      return columns.flatMap((column) => {
        const value = figures[column.key]
        return typeof value === 'number' ? { structure, column, value } : []
      })
    })
  })
  const groups = Map.groupBy(samples, ({ structure, column }) => `${column.name} ${structure.name}`)
  return Array.from(groups.values(), (group) => {
    const values = group.map(({ value }) => value)
    const [count, centre] = [values.length, mean(values)]
    const sd = count > 1 ? Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (count - 1)) : undefined
    return { structure: group[0].structure, column: group[0].column, count, mean: centre, sd }
  })
}

/** A row for every figure of every structure. */
export function statisticsCsv(subjects: readonly MeasuredSubject[]): string {
  const rows = statisticsOf(subjects).map(({ structure, column, count, mean, sd }) => [
    structure.name,
    column.name,
    count,
    ...[mean, sd].map((value) => column.value({ [column.key]: value })),
  ])
  return formatCsv([['name', 'figure', 'n', 'mean', 'sd'], ...rows])
}

/** The main figures of each structure: of one subject, or their mean and spread over several. */
export function structureTable(subjects: readonly MeasuredSubject[]): StructureTable {
  const cohort = subjects.length > 1
  const all = statisticsOf(subjects)
  const shown = (cohort ? OF_A_COHORT : OF_A_SUBJECT).flatMap((key) => all.filter(({ column }) => column.key === key))
  const headings = [...new Set(shown.map(({ column }) => column.heading))]
  const structures = Map.groupBy(shown, ({ structure }) => structure.name)
  return {
    headings: [cohort ? `Mean ± SD of ${subjects.length} subjects` : 'Structure', ...headings],
    rows: Array.from(structures, ([name, own]) => ({
      name,
      colour: own[0].structure.colour,
      cells: headings.map((heading) => {
        const statistic = own.find(({ column }) => column.heading === heading)
        return statistic ? meanAndSpread(statistic, subjects.length) : '-'
      }),
    })),
  }
}

function meanAndSpread({ column, count, mean, sd }: Statistic, subjectCount: number): string {
  const figures = [mean, sd].filter((value) => value !== undefined).map((value) => column.text({ [column.key]: value }))
  return figures.join(' ± ') + (count < subjectCount ? ` (n = ${count})` : '')
}
