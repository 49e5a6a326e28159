import { InputError } from '../../core/errors.ts'
import { encodeRtstruct } from '../../formats/dicom-writing/rtstruct.ts'
import { encodeSeg } from '../../formats/dicom-writing/seg.ts'
import type { ExportContent } from './content.ts'

export function dicomObjectOf({ format, placed, scan: { dicom, volume }, source }: ExportContent): Uint8Array {
  const refuse = (cause: string): InputError =>
    new InputError(`${source.path}: ${cause}, so a DICOM object cannot refer to it; export NIfTI or NRRD instead`)
  if (!dicom) throw refuse('the scan is not DICOM')
  if (volume.orientationUnknown || !dicom.frameOfReferenceUid)
    throw refuse("the scan has no place in the patient's coordinates")
  if (!dicom.studyUid || !dicom.seriesUid || dicom.images.some(({ sopInstanceUid }) => !sopInstanceUid)) {
    throw refuse("the scan's UIDs have been removed")
  }
  return format === 'rtstruct' ? encodeRtstruct(placed, dicom) : encodeSeg(placed, dicom)
}
