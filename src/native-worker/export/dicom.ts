import { InputError } from '../../core/errors.ts'
import { derivedUid } from '../../formats/dicom-writing/dataset.ts'
import { encodeRtstruct } from '../../formats/dicom-writing/rtstruct.ts'
import { encodeSeg } from '../../formats/dicom-writing/seg.ts'
import { sourcePlanes, wasResampled } from '../../formats/dicom-writing/source-planes.ts'
import type { ExportContent } from './content.ts'

export function dicomObjectOf({
  format,
  placed,
  scan: { dicom, volume, lossy },
  source,
  warnings,
}: ExportContent): Uint8Array {
  const refuse = (cause: string): InputError =>
    new InputError(`${source.path}: ${cause}, so a DICOM object cannot refer to it; export NIfTI or NRRD instead`)
  if (!dicom) throw refuse('the scan is not DICOM')
  if (volume.orientationUnknown) throw refuse("the scan has no place in the patient's coordinates")
  if (!dicom.studyUid || !dicom.seriesUid || dicom.images.some(({ sopInstanceUid }) => !sopInstanceUid)) {
    throw refuse("the scan's UIDs have been removed")
  }
  if (!dicom.frameOfReferenceUid) {
    warnings.push(
      'The scan names no frame of reference, so the export has one of its own. Some planning systems refuse that.',
    )
  }
  if (format === 'rtstruct' && wasResampled(sourcePlanes(volume, dicom))) {
    warnings.push(
      "The scan's slices are uneven. Contours lie only in its images, so that detail between them is not exported.",
    )
  }
  const headers = { ...dicom, frameOfReferenceUid: dicom.frameOfReferenceUid || derivedUid(dicom.seriesUid) }
  return format === 'rtstruct' ? encodeRtstruct(placed, headers) : encodeSeg(placed, headers, lossy)
}
