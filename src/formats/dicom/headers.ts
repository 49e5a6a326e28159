import type { DicomHeaders } from '../scan.ts'
import type { Attributes } from './attributes.ts'

export function readHeaders(attributes: Attributes): DicomHeaders {
  const anatomy = attributes.item('SharedFunctionalGroupsSequence')?.item('FrameAnatomySequence')
  const sides = [attributes.code('Laterality'), attributes.code('ImageLaterality'), anatomy?.code('FrameLaterality')]
  return {
    patientName: attributes.text('PatientName', 'PN').replace(/=+$/, ''),
    patientId: attributes.text('PatientID'),
    patientBirthDate: attributes.code('PatientBirthDate'),
    patientSex: attributes.code('PatientSex'),
    studyUid: attributes.code('StudyInstanceUID'),
    studyId: attributes.text('StudyID'),
    studyDate: attributes.code('StudyDate'),
    studyTime: attributes.code('StudyTime'),
    studyDescription: attributes.text('StudyDescription'),
    accessionNumber: attributes.text('AccessionNumber'),
    referringPhysicianName: attributes.text('ReferringPhysicianName', 'PN'),
    seriesUid: attributes.code('SeriesInstanceUID'),
    seriesNumber: attributes.code('SeriesNumber'),
    seriesDescription: attributes.text('SeriesDescription'),
    frameOfReferenceUid: attributes.code('FrameOfReferenceUID'),
    bodyPart: attributes.code('BodyPartExamined'),
    laterality: sides.find((side) => side === 'L' || side === 'R') ?? '',
    images: [],
  }
}

/** The start of a volume's name. Only digits are taken from the file. */
export function seriesName({ seriesNumber }: DicomHeaders): string {
  return /^\d{1,12}$/.test(seriesNumber) ? `series-${Number(seriesNumber)}` : 'series'
}

export function isoDate(dicomDate: string): string {
  return dicomDate.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
}

export function sideOfLaterality(laterality?: string): 'left' | 'right' | undefined {
  return laterality === 'L' ? 'left' : laterality === 'R' ? 'right' : undefined
}
