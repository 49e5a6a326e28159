import { InputError } from '../../core/errors.ts'
import { companion, type InputFile } from '../input/file.ts'
import { findRawVolumes } from '../raw-volumes.ts'
import type { SampleType } from '../samples.ts'
import type { FoundScan } from '../scan.ts'
import { numbersIn, readTextHeader } from '../text-header.ts'
import { nrrdGeometry } from './geometry.ts'
import { withSegments } from './segments.ts'

const TYPES: [RegExp, SampleType][] = [
  [/^(uchar|unsigned char|uint8(_t)?)$/, 'uint8'],
  [/^(signed char|int8(_t)?)$/, 'int8'],
  [/^(ushort|unsigned short( int)?|uint16(_t)?)$/, 'uint16'],
  [/^((signed )?short( int)?|int16(_t)?)$/, 'int16'],
  [/^(uint|unsigned int|uint32(_t)?)$/, 'uint32'],
  [/^((signed )?int|int32(_t)?)$/, 'int32'],
  [/^(ulonglong|unsigned long long( int)?|uint64(_t)?)$/, 'uint64'],
  [/^(longlong|(signed )?long long( int)?|int64(_t)?)$/, 'int64'],
  [/^float$/, 'float32'],
  [/^double$/, 'float64'],
]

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

  const type = TYPES.find(([names]) => names.test(fields.get('type')?.toLowerCase() ?? ''))?.[1]
  if (!type) throw new InputError(`its voxel type (${fields.get('type') ?? 'none'}) is not a number`)
  const encoding = fields.get('encoding')?.toLowerCase() ?? 'none'
  if (!/^(raw|gz|gzip)$/.test(encoding))
    throw new InputError(`its encoding (${encoding}) is not supported, only raw and gzip`)
  const detached = fields.get('datafile')
  if (detached && /^LIST|%\d*d /.test(detached))
    throw new InputError('its data is in a list of files, which is not supported')
  if (Number(fields.get('lineskip') ?? 0) !== 0) throw new InputError('its field "line skip" is not supported')
  const skip = Number(fields.get('byteskip') ?? 0)
  const start = detached ? 0 : length

  const scans = findRawVolumes(file.path, {
    ...nrrdGeometry(fields, numbersIn(fields.get('sizes'))),
    type,
    bigEndian: fields.get('endian')?.toLowerCase() === 'big',
    data: detached ? companion(file, detached) : file,
    ...(encoding === 'raw' ? { start: skip < 0 ? skip : start + skip } : { start, packed: { skip } }),
  })
  return withSegments(scans, keys)
}
