import { InputError } from '../core/errors.ts'
import { perAxis } from '../core/volume/vector.ts'
import { completeAxes } from './axes.ts'
import { companion, type InputFile } from './input/file.ts'
import { findRawVolumes, UNORIENTED, UNSCALED } from './raw-volumes.ts'
import type { SampleType } from './samples.ts'
import type { FoundScan } from './scan.ts'
import { numbersIn, readTextHeader } from './text-header.ts'

const TYPES: Record<string, SampleType> = {
  MET_UCHAR: 'uint8',
  MET_CHAR: 'int8',
  MET_USHORT: 'uint16',
  MET_SHORT: 'int16',
  MET_UINT: 'uint32',
  MET_INT: 'int32',
  MET_ULONG: 'uint32',
  MET_LONG: 'int32',
  MET_ULONG_LONG: 'uint64',
  MET_LONG_LONG: 'int64',
  MET_FLOAT: 'float32',
  MET_DOUBLE: 'float64',
}

/** ITK's .mha, and .mhd with its data beside it. Its world is LPS. */
export async function findMetaImage(file: InputFile): Promise<FoundScan[]> {
  const { lines, length } = await readTextHeader(file, /^ElementDataFile *=.*\r?\n/m)
  const fields = new Map(
    lines.map((line) => /^\s*(\w+)\s*=(.*)$/s.exec(line) ?? []).map(([, name, value]) => [name, value?.trim()]),
  )
  const field = (...synonyms: string[]): string | undefined => synonyms.map((name) => fields.get(name)).find(Boolean)
  const isSet = (...synonyms: string[]): boolean => /^[t1]/i.test(field(...synonyms) ?? '')

  const type = TYPES[field('ElementType')?.replace(/_ARRAY$/, '') ?? '']
  if (typeof type !== 'string')
    throw new InputError(`its voxel type (${field('ElementType') ?? 'none'}) is not a number`)
  if (field('BinaryData') && !isSet('BinaryData')) throw new InputError('its voxels are text, which is not supported')
  const dataFile = field('ElementDataFile') ?? 'LIST'
  if (/^LIST|%\d*d/.test(dataFile)) throw new InputError('its data is not in one file, which is not supported')
  const sizes = numbersIn(field('DimSize'))
  const channels = Number(field('ElementNumberOfChannels') ?? 1)
  if (sizes.length < 2 || (channels > 1 && sizes.length > 3)) throw new InputError('its axes are not those of an image')

  const spacing = numbersIn(field('ElementSpacing', 'ElementSize'))
  const matrix = numbersIn(field('TransformMatrix', 'Orientation', 'Rotation'))
  const origin = numbersIn(field('Offset', 'Position', 'Origin'))
  const spatial = Math.min(sizes.length, 3)
  const direction = (axis: number, world: number): number =>
    matrix.length > 0 ? matrix[axis * sizes.length + world] : Number(axis === world)
  const axes = sizes
    .slice(0, 3)
    .map((_, axis) => perAxis((world) => (world < spatial ? direction(axis, world) * (spacing[axis] ?? 1) : 0)))
  const orientationUnknown = matrix.length === 0 || spatial < 3
  const local = /^local$/i.test(dataFile)
  const coloured = type === 'uint8' && (channels === 3 || channels === 4)

  return findRawVolumes(file.path, {
    grid: {
      dimensions: perAxis((axis) => sizes[axis] ?? 1),
      voxelToLps: { axes: completeAxes(axes), origin: perAxis((axis) => origin[axis] ?? 0) },
    },
    ...(coloured
      ? { count: 1, colours: channels }
      : { count: sizes.slice(3).reduce((a, b) => a * b, channels), interleaved: channels > 1 }),
    type,
    bigEndian: isSet('BinaryDataByteOrderMSB', 'ElementByteOrderMSB'),
    data: local ? file : companion(file, dataFile),
    start: Number(field('HeaderSize') ?? 0) || (local ? length : 0),
    packed: isSet('CompressedData') ? { skip: 0 } : undefined,
    warnings: [...(orientationUnknown ? [UNORIENTED] : []), ...(spacing.length < spatial ? [UNSCALED] : [])],
    orientationUnknown,
  })
}
