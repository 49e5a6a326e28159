import { InputError } from '../../core/errors.ts'
import { companion, readerOf, type InputFile } from '../input/file.ts'
import { checkCount, MAX_TEXT_BYTES } from '../limits.ts'
import type { RawVolumes } from '../raw-volumes.ts'
import type { SampleType } from '../samples.ts'
import { numbersIn } from '../text-header.ts'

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

type Data = Pick<RawVolumes, 'type' | 'bigEndian' | 'data' | 'start' | 'packed'>

/** Where the voxels are, and how they are stored. */
export async function nrrdData(header: InputFile, fields: Map<string, string>, headerLength: number): Promise<Data> {
  const type = TYPES.find(([names]) => names.test(fields.get('type')?.toLowerCase() ?? ''))?.[1]
  if (!type) throw new InputError(`its voxel type (${fields.get('type') ?? 'none'}) is not a number`)
  const detached = fields.get('datafile')
  if (detached && /^LIST|%\d*d /.test(detached))
    throw new InputError('its data is in a list of files, which is not supported')
  const data = detached ? companion(header, detached) : header
  const start = await afterLines(data, detached ? 0 : headerLength, Number(fields.get('lineskip') ?? 0))
  const skip = Number(fields.get('byteskip') ?? 0)
  const binary = { type, bigEndian: fields.get('endian')?.toLowerCase() === 'big', data }

  const encoding = fields.get('encoding')?.toLowerCase() ?? 'none'
  if (encoding === 'raw') return { ...binary, start: skip < 0 ? skip : start + skip }
  if (/^(gz|gzip)$/.test(encoding)) return { ...binary, start, packed: { skip } }
  if (!/^(ascii|text|txt)$/.test(encoding)) throw new InputError(`its encoding (${encoding}) is not raw, gzip or text`)
  checkCount(data.size, MAX_TEXT_BYTES, 'bytes of voxels as text')
  const values = Buffer.from(Float32Array.from(numbersIn((await data.read(start + skip)).toString())).buffer)
  const parsed = { ...data, size: values.length, read: readerOf(async () => values) }
  return { type: 'float32', bigEndian: false, data: parsed, start: 0 }
}

async function afterLines(file: InputFile, start: number, lines: number): Promise<number> {
  const bytes = await file.read(start, lines > 0 ? 1 << 20 : 0)
  let length = 0
  for (let left = lines; left > 0; left--) {
    length = bytes.indexOf('\n', length) + 1
    if (length === 0) throw new InputError('has fewer lines than its header says to skip')
  }
  return start + length
}
