import { basename } from 'node:path'
import { NIFTI1, NIFTI2, Utils } from 'nifti-reader-js'
import { InputError } from '../../core/errors.ts'
import type { LabelInfo } from '../../core/volume/labels.ts'
import { companion, type InputFile } from '../input/file.ts'
import { inflateStart, isGzip } from '../input/inflate.ts'
import { findRawVolumes } from '../raw-volumes.ts'
import type { SampleType } from '../samples.ts'
import type { FoundScan } from '../scan.ts'
import { analyzeGeometry, niftiGeometry } from './geometry.ts'
import { labelInfoIn } from './label-extension.ts'
import { GAPS_MARK } from './space.ts'

const TYPES: Record<number, [type: SampleType, colours?: number]> = {
  2: ['uint8'],
  4: ['int16'],
  8: ['int32'],
  16: ['float32'],
  64: ['float64'],
  128: ['uint8', 3],
  256: ['int8'],
  512: ['uint16'],
  768: ['uint32'],
  1024: ['int64'],
  1280: ['uint64'],
  2304: ['uint8', 4],
}
const CONVERTED_GAP = 'Slices were missing from the series that this was converted from, and are blank.'
const LARGEST_EXTENSIONS = 16 * 2 ** 20

/** NIfTI-1 and 2 as one file or a .hdr and .img pair, and Analyze 7.5; any of them gzipped. */
export async function findNifti(file: InputFile): Promise<FoundScan[]> {
  const start = await readStart(file, NIFTI2.MAGIC_COOKIE)
  const size = [NIFTI1.MAGIC_COOKIE, NIFTI2.MAGIC_COOKIE].find(
    (size) => start.length >= size && [start.readInt32LE(), start.readInt32BE()].includes(size),
  )
  if (!size) throw new InputError('is not a NIfTI image, or its header is cut short')
  const header = size === NIFTI1.MAGIC_COOKIE ? new NIFTI1() : new NIFTI2()
  const view = new DataView(new Uint8Array(start.subarray(0, size)).buffer)
  header.readHeader(view.buffer)

  const { dims, datatypeCode, magic, vox_offset, scl_slope, scl_inter } = header
  if (!(dims[0] >= 1 && dims[0] <= 7)) throw new InputError(`the header gives an impossible ${dims[0]} dimensions`)
  if (!TYPES[datatypeCode]) throw new InputError(`its voxel type (code ${datatypeCode}) is not a real number or colour`)
  const [type, colours] = TYPES[datatypeCode]
  const single = magic.startsWith('n+')
  const analyze = header instanceof NIFTI1 && !single && !magic.startsWith('ni1')
  const stem = basename(file.path).replace(/\.hdr(\.gz)?$/i, '')
  const data = single ? file : companion(file, `${stem}.img`, `${stem}.img.gz`)
  const offset = Math.max(Math.floor(vox_offset), single ? size + 4 : 0)
  const packed = single ? isGzip(await file.read(0, 2)) : /\.gz$/i.test(data.path)
  // A slope of zero or NaN means that the values are not scaled.
  const scaled = scl_slope !== 0 && Number.isFinite(scl_slope)

  const geometry = analyze ? analyzeGeometry(header, view) : niftiGeometry(header, view)
  const gaps = header.description.includes(GAPS_MARK) ? [CONVERTED_GAP] : []

  return findRawVolumes(file.path, {
    ...geometry,
    warnings: [...geometry.warnings, ...gaps],
    gaps,
    count: dims.slice(4, dims[0] + 1).reduce((product, length) => product * (length || 1), 1),
    type,
    colours,
    bigEndian: !header.littleEndian,
    slope: scaled ? scl_slope : 1,
    intercept: (scaled && scl_inter) || 0,
    data,
    ...(packed ? { start: 0, packed: { skip: offset } } : { start: offset }),
    labelInfo: single ? await readLabelInfo(file, size + 4, offset, header.littleEndian) : undefined,
  })
}

async function readStart(file: InputFile, length: number): Promise<Buffer> {
  const stored = await file.read(0, length + (1 << 16))
  return isGzip(stored) ? inflateStart(stored, length) : stored
}

async function readLabelInfo(
  file: InputFile,
  from: number,
  to: number,
  little: boolean,
): Promise<LabelInfo | undefined> {
  if (!(to > from && to < LARGEST_EXTENSIONS)) return undefined
  const bytes = new Uint8Array((await readStart(file, to)).subarray(0, to))
  try {
    return labelInfoIn(Utils.getExtensionsAt(new DataView(bytes.buffer), from, little, to))
  } catch (error) {
    // Other programs' extensions are often malformed, and say nothing that we need.
    if (error instanceof InputError) throw error
    return undefined
  }
}
