import { dirname, resolve } from 'node:path'
import { InputError, quoted } from '../../core/errors.ts'
import { readRecords, readTableFile } from '../../formats/csv.ts'
import type { ScanSource } from '../../formats/read.ts'
import { CHANNEL_NAMES, type SubjectFiles } from './subject.ts'

const HEADINGS = {
  subject: /^(id|(subject|participant|case)( ?id)?)$/,
  image: /^(scan|path|file)$/,
  reference: /^labels$/,
  side: /^laterality$/,
}

/** A row per subject, with paths taken from the list's own folder. Columns that we do not know are passed over. */
export async function subjectsInList(list: string, channelNames: readonly string[]): Promise<SubjectFiles[]> {
  const known = [...new Set([...channelNames, ...CHANNEL_NAMES])]
  const column = (name: string): string => name.replaceAll('_', ' ')
  const isHeader = (headings: string[]): boolean =>
    headings.includes('subject') && known.some((name) => headings.includes(column(name)))
  const records = readRecords(await readTableFile(list), HEADINGS, isHeader)
  if (!records) throw new InputError(`no header names the column "subject" and one of ${known.join(', ')}`)
  return records.map(({ line, fields }) => {
    const text = (key: string): string => (fields.get(column(key)) ?? '').replace(/^(n\/a|NA)$/i, '')
    const file = (key: string): ScanSource | undefined =>
      text(key) ? { path: resolve(dirname(list), text(key)) } : undefined
    const id = fields.get('subject')
    const side = (['left', 'right'] as const).find((name) => [name, name[0]].includes(text('side').toLowerCase()))
    if (!id) throw new InputError(`line ${line} names no subject`)
    if (text('side') && !side)
      throw new InputError(`line ${line}: the side is ${quoted(text('side'))}, not left or right`)
    const channels = known.flatMap((name) => (text(name) ? { name, ...file(name)! } : []))
    if (text('series') && channels.length > 0) channels[0].series = text('series')
    return { id, channels, mask: file('mask'), bones: file('bones'), reference: file('reference'), side }
  })
}
