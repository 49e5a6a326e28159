import { InputError } from '../../core/errors.ts'
import { transformPoint } from '../../core/volume/affine.ts'
import { dot, perAxis, scale, type Vec3 } from '../../core/volume/vector.ts'
import type { Attributes } from './attributes.ts'
import type { FrameGeometry } from './frames.ts'
import { directionsOf, gridOfPlanes } from './plane.ts'

/** Slices tiled in one image, row by row. */
export interface Mosaic {
  /** Tiles in a row. */
  across: number
  columns: number
  rows: number
  positionsLps: Vec3[]
  /** The order of the tiles in space had to be guessed. */
  guessed?: boolean
}

export function readMosaic(
  file: Attributes,
  geometry: FrameGeometry,
  columns: number,
  rows: number,
): Mosaic | undefined {
  const type = file.code('ImageType').split('\\')
  if (type.includes('MOSAIC')) return siemensMosaic(file, geometry, columns, rows)
  if (!file.code('Manufacturer').startsWith('UIH')) return undefined
  const positions = file
    .items(file.privateTag('0065', 'Image Private Header', '51'))
    .map((tile) => tile.numbers('ImagePositionPatient'))
  if (positions.length < 2) return undefined
  const across = Math.ceil(Math.sqrt(positions.length))
  const size = tileSize(columns / across, rows / Math.ceil(positions.length / across))
  if (positions.some(({ length }) => length !== 3)) throw new InputError('is a mosaic whose slices have no position')
  return { across, ...size, positionsLps: positions.map((position) => perAxis((axis) => position[axis])) }
}

function siemensMosaic(file: Attributes, geometry: FrameGeometry, columns: number, rows: number): Mosaic {
  const csa = file.bytes(file.privateTag('0029', 'SIEMENS CSA HEADER', '10'))
  const count =
    csaNumbers(csa, 'NumberOfImagesInMosaic')[0] || file.binary(file.privateTag('0019', 'SIEMENS MR HEADER', '0a'))
  const stepMm = geometry.statedStepMm ?? geometry.thicknessMm
  if (!count || !stepMm)
    throw new InputError('is a Siemens mosaic whose private header, which gives its slices, was removed')
  const across = Math.ceil(Math.sqrt(count))
  const size = tileSize(columns / across, rows / across)
  const normal = directionsOf(geometry.plane)[2]
  const stated = csaNumbers(csa, 'SliceNormalVector')
  const direction =
    stated.length >= 3
      ? Math.sign(
          dot(
            normal,
            perAxis((axis) => stated[axis]),
          ),
        )
      : 0
  // The position is that of the whole mosaic, as if it were one large slice with the same centre as the first.
  const { voxelToLps } = gridOfPlanes(geometry.plane, [columns, rows, count], scale(normal, (direction || 1) * stepMm))
  const positionsLps = Array.from({ length: count }, (_, k) =>
    transformPoint(voxelToLps, [(columns - size.columns) / 2, (rows - size.rows) / 2, k]),
  )
  return { across, ...size, positionsLps, guessed: !direction }
}

function tileSize(columns: number, rows: number): { columns: number; rows: number } {
  if (!Number.isInteger(columns) || !Number.isInteger(rows))
    throw new InputError('is a mosaic whose slices do not fit it')
  return { columns, rows }
}

/**
 * An entry of Siemens's CSA header: a name in 64 bytes, 20 bytes with the item count at 12, then items of 16 bytes
 * with the length at 4, each followed by its text padded to 4 bytes.
 */
function csaNumbers(csa: Buffer, name: string): number[] {
  const entry = csa.indexOf(`${name}\0`)
  if (entry < 0 || csa.toString('latin1', 0, 4) !== 'SV10') return []
  const numbers: number[] = []
  for (let left = csa.readUInt32LE(entry + 76), at = entry + 84; left > 0; left--) {
    const length = csa.readUInt32LE(at + 4)
    numbers.push(Number.parseFloat(csa.toString('latin1', at + 16, at + 16 + length)))
    at += 16 + 4 * Math.ceil(length / 4)
  }
  return numbers.filter(Number.isFinite)
}
