import { blame, InputError } from '../core/errors.ts'
import { meaningOf } from '../core/metrics/pairing.ts'
import { snomed } from '../core/volume/anatomy-codes.ts'
import { colourOf } from '../core/volume/colour.ts'
import { BRAIN_LABELS, KNEE_LABELS } from '../core/volume/label-tables.ts'
import { labelSchema, neutralLabel, type Label, type LabelMap } from '../core/volume/labels.ts'
import { readRecords, readTableFile, splitRows, type TableRecord } from './csv.ts'

const HEADINGS: Record<string, RegExp> = {
  value: /^(label|value|index|id|number|no\.?|label ?(value|id|number))$/,
  name: /^(name|structure|label ?name)$/,
  colour: /^(colou?r|hex)$/,
  red: /^(r|colou?r r)$/,
  green: /^(g|colou?r g)$/,
  blue: /^(b|colou?r b)$/,
  snomed: /^(snomed|snomed ct|sct)( code)?$/,
}

/** `brain`, `knee`, a CSV or TSV table, an ITK-SNAP label description, or a Slicer or FreeSurfer colour table. */
export async function readLabelTable(nameOrPath: string): Promise<Label[]> {
  if (nameOrPath === 'brain') return BRAIN_LABELS
  if (nameOrPath === 'knee') return KNEE_LABELS
  return blame(nameOrPath, async () => {
    const bytes = await readTableFile(nameOrPath)
    const isHeader = (headings: string[]): boolean => headings.includes('value') && headings.includes('name')
    const labels = new Map<number, Label>()
    for (const record of readRecords(bytes, HEADINGS, isHeader) ?? colourTableRecords(bytes)) {
      if (/^0(\.0*)?$/.test(record.fields.get('value')!)) continue
      const label = await blame(`line ${record.line}`, () => labelOf(record))
      if (labels.has(label.value)) throw new InputError(`line ${record.line}: label ${label.value} is listed twice`)
      labels.set(label.value, label)
    }
    if (labels.size === 0) throw new InputError('the table lists no labels')
    return [...labels.values()]
  })
}

/** ITK-SNAP writes `number r g b alpha visible mesh "name"`; Slicer and FreeSurfer `number name r g b alpha`. */
function colourTableRecords(bytes: Buffer): TableRecord[] {
  const rows = splitRows(bytes, { delimiter: [' ', '\t'], ltrim: false, comment: '#', comment_no_infix: true })
  return rows.flatMap(({ line, cells }) => {
    const words = cells.filter(Boolean)
    if (words[0].startsWith('#')) return []
    const keys = { 6: 'value name red green blue', 8: 'value red green blue alpha visible mesh name' }[words.length]
    if (!keys || !/^\d+$/.test(words[0])) {
      throw new InputError(
        `no header names the columns "label" and "name", and line ${line} is not a row of a colour table`,
      )
    }
    return { line, fields: new Map(keys.split(' ').map((key, column) => [key, words[column]])) }
  })
}

function labelOf({ fields }: TableRecord): Label {
  const text = (key: string): string => fields.get(key) ?? ''
  const value = Number(text('value').replace(/^(\d+),0{1,2}$/, '$1'))
  if (!labelSchema.shape.value.safeParse(value).success || /\.0{3}$/.test(text('value'))) {
    throw new InputError(`"${text('value')}" is not a label number, a whole number up to 65535`)
  }
  const neutral = neutralLabel(value)
  const name = text('name') || neutral.name
  const channels = ['red', 'green', 'blue'].map(text)
  if (channels.some(Boolean) && !channels.every((channel) => /^\d{1,3}$/.test(channel) && Number(channel) < 256)) {
    throw new InputError(`"${channels.join(' ')}" is not red, green and blue from 0 to 255`)
  }
  const mixed = channels.some(Boolean) && colourOf(channels.map(Number))
  const colour = (text('colour') || mixed || neutral.colour).replace(/^#?/, '#').toLowerCase()
  if (!labelSchema.shape.colour.safeParse(colour).success) {
    throw new InputError(`"${text('colour')}" is not a colour; write it as #rrggbb`)
  }
  if (!/^(\d{6,18})?$/.test(text('snomed'))) throw new InputError(`"${text('snomed')}" is not a SNOMED CT code`)
  const anatomy = text('snomed') ? snomed(text('snomed'), name) : undefined
  return { value, name, colour, anatomy }
}

/** Names the labels that have only a number. */
export function withLabelTable(map: LabelMap, table: readonly Label[]): LabelMap {
  const byValue = new Map(table.map((label) => [label.value, label]))
  return { ...map, labels: map.labels.map((label) => (meaningOf(label) ? label : (byValue.get(label.value) ?? label))) }
}
