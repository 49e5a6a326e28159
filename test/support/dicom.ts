// Made-up DICOM files. The encoder is its own, with tags from dcmjs's dictionary, so that it shares nothing with ours.
import { mkdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { transformPoint } from '../../src/core/volume/affine.ts'
import { norm, normalise } from '../../src/core/volume/vector.ts'
import type { Volume } from '../../src/core/volume/volume.ts'

/** By keyword, or as `ggggeeee VR`. */
export type Elements = Record<string, unknown>

const DICTIONARY: Record<string, { tag: string; vr: string }> = createRequire(import.meta.url)('dcmjs').data
  .DicomMetaDictionary.nameMap
const BINARY = { US: Uint16Array, SS: Int16Array, UL: Uint32Array, FD: Float64Array }
const UNDEFINED_LENGTH = 0xffffffff

const words = (...values: number[]): Buffer => Buffer.from(Uint16Array.from(values).buffer)
const long = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer)
const even = (bytes: Buffer, padding = 0): Buffer => Buffer.concat([bytes, Buffer.alloc(bytes.length % 2, padding)])
const item = (content: Buffer): Buffer => Buffer.concat([words(0xfffe, 0xe000), long(content.length), content])

function encodeValue(vr: string, value: unknown, implicit: boolean): Buffer {
  if (ArrayBuffer.isView(value)) return even(Buffer.from(value.buffer, value.byteOffset, value.byteLength))
  const values = [value].flat()
  if (vr === 'SQ') return Buffer.concat(values.map((set) => item(encodeElements(set as Elements, implicit))))
  if (vr in BINARY) return Buffer.from(new BINARY[vr as keyof typeof BINARY](values as number[]).buffer)
  const text = values.map((one) => (typeof one === 'number' ? Number(one.toFixed(6)) : one)).join('\\')
  return even(Buffer.from(text), vr === 'UI' ? 0 : 0x20)
}

export function encodeElements(elements: Elements, implicit = false): Buffer {
  const encoded = Object.entries(elements)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const [tag, stated] = DICTIONARY[key]
        ? [DICTIONARY[key].tag.replaceAll(/\W/g, ''), DICTIONARY[key].vr]
        : key.split(' ')
      const vr = { ox: 'OW', xs: 'US' }[stated] ?? stated
      // Pixel data as a list is compressed: its fragments follow an empty table of offsets.
      const fragments =
        key === 'PixelData' && Array.isArray(value) ? [Buffer.alloc(0), ...value.map((one) => even(one))] : undefined
      const content = fragments
        ? Buffer.concat([...fragments.map(item), words(0xfffe, 0xe0dd, 0, 0)])
        : encodeValue(vr, value, implicit)
      const length = long(fragments ? UNDEFINED_LENGTH : content.length)
      const head = implicit
        ? [length]
        : /^(O.|SQ|UN)$/.test(vr)
          ? [Buffer.from(`${vr}\0\0`), length]
          : [Buffer.from(vr), words(content.length)]
      const [group, number] = [tag.slice(0, 4), tag.slice(4)].map((half) => Number.parseInt(half, 16))
      return { order: group * 2 ** 16 + number, bytes: Buffer.concat([words(group, number), ...head, content]) }
    })
  return Buffer.concat(encoded.sort((a, b) => a.order - b.order).map(({ bytes }) => bytes))
}

export function encodeDicom({ TransferSyntaxUID = '1.2.840.10008.1.2.1', ...elements }: Elements): Buffer {
  const meta = encodeElements({
    MediaStorageSOPClassUID: elements.SOPClassUID,
    MediaStorageSOPInstanceUID: elements.SOPInstanceUID,
    TransferSyntaxUID,
  })
  const body = encodeElements(elements, TransferSyntaxUID === '1.2.840.10008.1.2')
  return Buffer.concat([
    Buffer.alloc(128),
    Buffer.from('DICM'),
    encodeElements({ '00020000 UL': meta.length }),
    meta,
    body,
  ])
}

export const SERIES: Elements = {
  SOPClassUID: '1.2.840.10008.5.1.4.1.1.4',
  Modality: 'MR',
  ImageType: ['ORIGINAL', 'PRIMARY', 'M'],
  PatientName: 'Test^Pattern',
  PatientID: 'T1',
  StudyInstanceUID: '2.25.1',
  SeriesInstanceUID: '2.25.2',
  FrameOfReferenceUID: '2.25.3',
  SeriesNumber: 7,
  SamplesPerPixel: 1,
  PhotometricInterpretation: 'MONOCHROME2',
}

/** The elements of an image for each slice of a volume of 8 or 16 bits. */
export function imagesOf(
  { dimensions: [columns, rows, count], voxelToLps, voxels }: Volume,
  common: Elements = {},
): Elements[] {
  const [alongRow, downColumn, step] = voxelToLps.axes
  return Array.from({ length: count }, (_, k) => ({
    ...SERIES,
    SOPInstanceUID: `${common.SeriesInstanceUID ?? SERIES.SeriesInstanceUID}.${k + 1}`,
    InstanceNumber: k + 1,
    ImagePositionPatient: transformPoint(voxelToLps, [0, 0, k]),
    ImageOrientationPatient: [...normalise(alongRow), ...normalise(downColumn)],
    PixelSpacing: [norm(downColumn), norm(alongRow)],
    SliceThickness: norm(step),
    Columns: columns,
    Rows: rows,
    BitsAllocated: 8 * voxels.BYTES_PER_ELEMENT,
    BitsStored: 8 * voxels.BYTES_PER_ELEMENT,
    PixelRepresentation: Number(voxels instanceof Int16Array),
    PixelData: voxels.subarray(k * columns * rows, (k + 1) * columns * rows),
    ...common,
  }))
}

/** Returns the folder. The files have no extension, as on a CD. */
export function writeImages(folder: string, images: Elements[]): string {
  mkdirSync(folder, { recursive: true })
  for (const [index, image] of images.entries()) writeFileSync(join(folder, `IM${index}`), encodeDicom(image))
  return folder
}
