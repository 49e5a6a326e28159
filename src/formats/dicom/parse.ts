import dicomParser from 'dicom-parser'
import { InputError } from '../../core/errors.ts'
import { readerOf, type InputFile } from '../input/file.ts'
import { inflateBare } from '../input/inflate.ts'
import { Attributes } from './attributes.ts'
import { TAGS } from './tags.ts'
import { TRANSFER_SYNTAX } from './uids.ts'

/** Holds the header of nearly every single-frame image, so that its pixels are read only once. */
const FIRST_READ = 1 << 17
const LONG_OFFSETS = ['\x01\0OV', '\x02\0OV', '\x03\0UV'].map((rest) => Buffer.from(`\xe0\x7f${rest}\0\0`, 'latin1'))
const PREAMBLE = Buffer.from('DICM'.padStart(132, '\0'))

export interface DicomFile {
  /** Everything up to the pixel data. */
  attributes: Attributes
  sopClassUid: string
  transferSyntax: string
  /** The bytes that the attributes' offsets count from. */
  body: InputFile
}

export async function parseDicomFile(file: InputFile): Promise<DicomFile> {
  let bytes = await file.read(0, FIRST_READ)
  const meta = readMeta(bytes)
  let body = bodyOf(file, meta.length)
  let { transferSyntax } = meta
  bytes = bytes.subarray(meta.length)
  if (transferSyntax === TRANSFER_SYNTAX.deflated) {
    const packed = body
    const read = readerOf(async () => inflateBare(await packed.read()))
    bytes = await read()
    body = { ...file, size: bytes.length, read }
    transferSyntax = TRANSFER_SYNTAX.explicitLittleEndian
  }
  // Going by the first element, since some writers name one encoding and use the other.
  const explicit = /^[A-Z]{2}$/.test(bytes.toString('latin1', 4, 6))
  const bigEndian = transferSyntax === TRANSFER_SYNTAX.explicitBigEndian
  const encoding =
    TRANSFER_SYNTAX[bigEndian ? 'explicitBigEndian' : explicit ? 'explicitLittleEndian' : 'implicitLittleEndian']

  for (;;) {
    const attributes = parseAttributes(bytes, encoding)
    const whole = bytes.length >= body.size
    if (attributes && (whole || attributes.element('PixelData'))) {
      return { attributes, sopClassUid: attributes.code('SOPClassUID') || meta.sopClassUid, transferSyntax, body }
    }
    if (whole) throw new InputError('is cut short or damaged: its DICOM header cannot be read')
    bytes = await body.read(0, 16 * Math.max(bytes.length, FIRST_READ))
  }
}

function readMeta(bytes: Buffer): { length: number; transferSyntax: string; sopClassUid: string } {
  const missing = bytes.toString('latin1', 128, 132) === 'DICM' ? 0 : PREAMBLE.length
  if (missing && bytes[0] !== 2) return { length: 0, transferSyntax: '', sopClassUid: '' }
  const set = dicomParser.readPart10Header(missing ? Buffer.concat([PREAMBLE, bytes]) : bytes)
  const meta = new Attributes(set)
  return {
    length: (set as typeof set & { position: number }).position - missing,
    transferSyntax: meta.code('TransferSyntaxUID'),
    sopClassUid: meta.code('MediaStorageSOPClassUID'),
  }
}

function bodyOf(file: InputFile, offset: number): InputFile {
  return { ...file, size: file.size - offset, read: (start = 0, length) => file.read(offset + start, length) }
}

/** dicom-parser predates the 64-bit VRs of the extended offset table. As OB, which has their layout, it skips them. */
function withoutLongOffsets(bytes: Buffer): Buffer {
  const found = LONG_OFFSETS.map((element) => bytes.indexOf(element)).filter((at) => at >= 0)
  const copy = found.length > 0 ? Buffer.from(bytes) : bytes
  for (const at of found) copy.write('OB', at + 4)
  return copy
}

function parseAttributes(bytes: Buffer, TransferSyntaxUID: string): Attributes | undefined {
  try {
    const set = dicomParser.parseDicom(withoutLongOffsets(bytes), { TransferSyntaxUID, untilTag: TAGS.PixelData })
    return set.warnings.some((warning) => warning.startsWith('eof encountered before finding sequence delimiter'))
      ? undefined
      : new Attributes(set)
  } catch {
    return undefined
  }
}
