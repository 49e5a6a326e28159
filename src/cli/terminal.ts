import type { Progress } from '../core/progress.ts'

const BAR_WIDTH = 30
const CLEAR_LINE = '\r\x1b[K'

export function showProgress({ fraction, stage }: Progress): void {
  if (!process.stderr.isTTY) return
  const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')
  const line = `${bar} ${String(Math.round(100 * fraction)).padStart(3)}% ${stage}`
  process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || Infinity) - 1))
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE)
}

/** Text from a file must not steer the terminal. */
function printable(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ')
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(`warning: ${printable(warning)}`)
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, undefined, 2))
}

/** The first row is the heading. Columns of numbers are aligned right. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map(printable))
  const columns = cells[0].map((_, column) => ({
    width: Math.max(...cells.map((row) => row[column].length)),
    numeric: cells.slice(1).every((row) => /^[-+]?[\d.]*%?$/.test(row[column])),
  }))
  for (const row of cells) {
    const padded = columns.map(({ width, numeric }, column) =>
      numeric ? row[column].padStart(width) : row[column].padEnd(width),
    )
    console.log(padded.join('  ').trimEnd())
  }
}

/** What the user should know of a result, kept off the standard output that scripts read. */
export function printNotes(notes: readonly string[]): void {
  for (const note of notes) console.error(printable(note))
}
