import { createHash, randomUUID } from 'node:crypto'
import { data } from 'dcmjs'
import { VERSION } from '../../core/version.ts'
import type { Code } from '../../core/volume/anatomy-codes.ts'
import type { LabelInfo } from '../../core/volume/labels.ts'
import { statementOf } from '../../core/volume/statement.ts'
import type { DicomHeaders, DicomImageReference } from '../scan.ts'

/** Attributes by keyword; those that are undefined are left out. */
export type Dataset = Record<string, unknown>

const IMPLEMENTATION_UID = '2.25.214839561027748392018455730916482277301'

/** From a random UUID, which needs no registered root (PS3.5 B.2). */
export function newUid(): string {
  return `2.25.${BigInt(`0x${randomUUID().replaceAll('-', '')}`)}`
}

/** Always the same for one `name`. */
export function derivedUid(name: string): string {
  return `2.25.${BigInt(`0x${createHash('sha256').update(name).digest('hex').slice(0, 32)}`)}`
}

/** Users' text as one value: a backslash would start another. Validators count the limit in bytes. */
export function shortText(text: string, maxBytes = 64): string {
  const clean = text.replaceAll(/[\\\p{Cc}]/gu, ' ')
  return clean.slice(0, new TextEncoder().encodeInto(clean, new Uint8Array(maxBytes)).read).trim()
}

/** A decimal string has at most 16 characters. */
export function decimals(values: readonly number[]): string[] {
  return values.map((value) => String(Number(value.toFixed(9).slice(0, 16))))
}

export function codeItem({ scheme, value, meaning }: Code): Dataset {
  const valueKey = value.length > 16 ? 'LongCodeValue' : 'CodeValue'
  return {
    [valueKey]: shortText(value),
    CodingSchemeDesignator: shortText(scheme, 16),
    CodeMeaning: shortText(meaning),
  }
}

export function imageItem({ sopClassUid, sopInstanceUid, frame }: Omit<DicomImageReference, 'positionLps'>): Dataset {
  return { ReferencedSOPClassUID: sopClassUid, ReferencedSOPInstanceUID: sopInstanceUid, ReferencedFrameNumber: frame }
}

/** Each instance of the series once, however many frames it has. */
export function instanceItems({ images }: DicomHeaders): Dataset[] {
  const instances = new Map(images.map((image) => [image.sopInstanceUid, { ...image, frame: undefined }]))
  return Array.from(instances.values(), imageItem)
}

/** A mask that does not say how it was made is taken to be drawn by hand. */
export function algorithmType({ origin = 'manual' }: LabelInfo): string {
  return origin.toUpperCase()
}

function localDateAndTime(): { date: string; time: string } {
  const now = new Date()
  const digits = new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().replaceAll(/\D/g, '')
  return { date: digits.slice(0, 8), time: digits.slice(8, 14) }
}

const DATE = /^\d{8}$/

/** Anonymisers leave such things as *** in dates, for which an archive may refuse the whole object. */
const ifValid = (text: string, form: RegExp): string => (form.test(text) ? text : '')

/** A new series, with one new instance, in the source's study and frame of reference. */
export function commonModules(source: DicomHeaders, info: LabelInfo): Dataset {
  const { date, time } = localDateAndTime()
  return {
    SpecificCharacterSet: 'ISO_IR 192',
    SOPInstanceUID: newUid(),
    InstanceCreationDate: date,
    InstanceCreationTime: time,
    InstanceNumber: 1,
    PatientName: source.patientName,
    PatientID: source.patientId,
    PatientBirthDate: ifValid(source.patientBirthDate, DATE),
    PatientSex: ifValid(source.patientSex, /^[MFO]$/),
    StudyInstanceUID: source.studyUid,
    StudyID: shortText(source.studyId, 16),
    StudyDate: ifValid(source.studyDate, DATE),
    StudyTime: ifValid(source.studyTime, /^(\d\d){1,3}(\.\d{1,6})?$/),
    StudyDescription: shortText(source.studyDescription) || undefined,
    AccessionNumber: source.accessionNumber,
    ReferringPhysicianName: source.referringPhysicianName,
    SeriesInstanceUID: newUid(),
    SeriesNumber: 9000 + (Math.abs(Number.parseInt(source.seriesNumber) || 0) % 1000),
    SeriesDate: date,
    SeriesTime: time,
    SeriesDescription: `Lamina segmentation. ${statementOf(info)}`,
    FrameOfReferenceUID: source.frameOfReferenceUid,
    PositionReferenceIndicator: '',
    Manufacturer: 'Lamina',
    ManufacturerModelName: 'Lamina',
    DeviceSerialNumber: '0',
    SoftwareVersions: VERSION,
  }
}

export function encodeDataset(dataset: Dataset, transferSyntaxUid: string): Uint8Array {
  const { denaturalizeDataset } = data.DicomMetaDictionary
  const file = new data.DicomDict(
    denaturalizeDataset({
      FileMetaInformationVersion: Uint8Array.of(0, 1).buffer,
      MediaStorageSOPClassUID: dataset.SOPClassUID,
      MediaStorageSOPInstanceUID: dataset.SOPInstanceUID,
      TransferSyntaxUID: transferSyntaxUid,
      ImplementationClassUID: IMPLEMENTATION_UID,
      ImplementationVersionName: `LAMINA_${VERSION}`.slice(0, 16),
    }),
  )
  file.dict = denaturalizeDataset(dataset)
  return new Uint8Array(file.write())
}
