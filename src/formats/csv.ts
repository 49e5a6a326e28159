import { readFile, stat } from 'node:fs/promises'
import { CsvError, parse, type Options } from 'csv-parse/sync'
import { stringify } from 'csv-stringify/sync'
import { InputError } from '../core/errors.ts'

export type Cell = string | number | null | undefined

/** For spreadsheets: marked as UTF-8, and with text that would be run as a formula kept as text. */
export function formatCsv(rows: readonly (readonly Cell[])[], { bom = true } = {}): string {
  const asText = (text: string): string => (/^\s*[=+\-@＝＋－＠]/.test(text) ? `'${text}` : text)
  return stringify(rows as Cell[][], {
    bom,
    cast: { string: asText, number: (value) => String(Number(value.toPrecision(7))) },
  })
}

export interface TextRow {
  line: number
  cells: string[]
}

/** A list of 100,000 subjects with long paths is below this. */
const MAX_BYTES = 32 * 2 ** 20
const DELIMITERS = [',', ';', '\t', '|']

export async function readTableFile(path: string): Promise<Buffer> {
  if ((await stat(path)).size > MAX_BYTES) throw new InputError(`a table may have at most ${MAX_BYTES / 2 ** 20} MB`)
  return readFile(path)
}

/** The rows that are not empty. */
export function splitRows(bytes: Buffer, options: Options): TextRow[] {
  const rows: TextRow[] = []
  const keep = (record: string[], { lines }: { lines: number }): null => {
    const cells = record.map((cell) => cell.trim())
    if (cells.some((cell) => /[\0\ufffd]/.test(cell))) {
      throw new InputError(`line ${lines} is not UTF-8 text; save the table as "CSV UTF-8"`)
    }
    if (cells.some(Boolean)) rows.push({ line: lines, cells })
    return null
  }
  try {
    parse(bytes, {
      bom: true,
      record_delimiter: ['\r\n', '\n', '\r'],
      ltrim: true,
      relax_column_count: true,
      relax_quotes: true,
      ...options,
      on_record: keep,
    })
  } catch (error) {
    throw error instanceof CsvError ? new InputError(error.message) : error
  }
  return rows
}

/** A row under the table's headings, which are in lower case. */
export interface TableRecord {
  line: number
  fields: Map<string, string>
}

/**
 * The rows below the first one that `isHeader` accepts, under whichever delimiter gives such a row; nothing if none does.
 * `synonyms` has, for a heading of ours, the others that people use.
 */
export function readRecords(
  bytes: Buffer,
  synonyms: Record<string, RegExp>,
  isHeader: (headings: string[]) => boolean,
): TableRecord[] | undefined {
  const rename = (heading: string): string =>
    Object.keys(synonyms).find((key) => synonyms[key].test(heading)) ?? heading
  const headingsOf = ({ cells }: TextRow): string[] =>
    cells.map((cell) =>
      rename(
        cell
          .toLowerCase()
          .replaceAll(/[\s_]+/g, ' ')
          .replace(/^# ?/, ''),
      ),
    )
  for (const delimiter of DELIMITERS) {
    const rows = splitRows(bytes, { delimiter, ltrim: delimiter !== '\t', skip_records_with_error: true, to: 50 })
    const header = rows.find((row) => isHeader(headingsOf(row)))
    if (!header) continue
    const headings = headingsOf(header)
    const twice = headings.find((heading, column) => heading && headings.indexOf(heading) < column)
    if (twice) throw new InputError(`line ${header.line}: two columns both mean "${twice}"; rename one`)
    return splitRows(bytes, { delimiter, ltrim: delimiter !== '\t' })
      .filter(
        (row) => row.line > header.line && !row.cells[0].startsWith('# ') && String(row.cells) !== String(header.cells),
      )
      .map(({ line, cells }) => {
        if (cells.slice(headings.length).some(Boolean)) {
          throw new InputError(`line ${line} has more cells than the header; quote text that holds "${delimiter}"`)
        }
        return { line, fields: new Map(headings.map((heading, column) => [heading, cells[column] ?? ''])) }
      })
  }
  return undefined
}
