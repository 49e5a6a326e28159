import type { InputFile } from '../input/file.ts'
import { findRawVolumes } from '../raw-volumes.ts'
import type { FoundScan } from '../scan.ts'
import { numbersIn, readTextHeader } from '../text-header.ts'
import { nrrdData } from './data.ts'
import { nrrdGeometry } from './geometry.ts'
import { withSegments } from './segments.ts'

/** NRRD with its header attached or detached, and 3D Slicer's .seg.nrrd. */
export async function findNrrd(file: InputFile): Promise<FoundScan[]> {
  const { lines, length } = await readTextHeader(file, /\r?\n\r?\n/)
  const fields = new Map<string, string>()
  const keys = new Map<string, string>()
  for (const line of lines) {
    const [, name, separator, value] = /^([^#].*?)(:=|: )(.*)$/s.exec(line) ?? []
    if (separator === ': ') fields.set(name.toLowerCase().replaceAll(' ', ''), value.trim())
    else if (separator)
      keys.set(
        name,
        value.replaceAll(/\\([\\n])/g, (_, escaped) => (escaped === 'n' ? '\n' : '\\')),
      )
  }

  const scans = findRawVolumes(file.path, {
    ...nrrdGeometry(fields, numbersIn(fields.get('sizes'))),
    ...(await nrrdData(file, fields, length)),
  })
  return withSegments(scans, keys)
}
