import { InputError } from '../core/errors.ts'
import { canonicalGrid } from '../core/volume/orientation.ts'
import { sameGrid, voxelCount, type Grid } from '../core/volume/volume.ts'
import type { DicomHeaders } from './scan.ts'

/** What a mask, a segmentation or a further channel is laid on. */
export interface Underlay {
  volume: Grid
  dicom?: DicomHeaders
}

/** Refuses a volume whose coordinates say nothing about the image's: it would land somewhere, shifted or mirrored. */
export function checkPlaceable(own: Grid, image: Grid): void {
  if (sameGrid(canonicalGrid(own), canonicalGrid(image))) return
  if (own.orientationUnknown && !image.orientationUnknown) {
    throw new InputError(
      "it gives no orientation, so its place in the image is not known; save it with the image's geometry",
    )
  }
  // Cut from an image with no orientation, a smaller volume shares its made-up coordinates. One of equal size does not.
  if (image.orientationUnknown && voxelCount(own) === voxelCount(image)) {
    throw new InputError(
      'the image gives no orientation, and the two headers disagree on where it lies; save both with one geometry',
    )
  }
}

/** `checkPlaceable`, and what DICOM headers add: two heads lie alike in their scanners. Returns warnings. */
export function checkBelongs({ volume, dicom }: Underlay, image: Underlay): string[] {
  checkPlaceable(volume, image.volume)
  const differ = (key: 'patientId' | 'frameOfReferenceUid'): boolean =>
    Boolean(dicom?.[key] && image.dicom?.[key] && dicom[key] !== image.dicom[key])
  if (!differ('frameOfReferenceUid')) return []
  if (differ('patientId')) {
    throw new InputError(
      'it is of another patient than the image, going by their IDs; if it is not, `lamina convert` it first',
    )
  }
  return ['The inputs are in different frames of reference, so their coordinates may not agree. Check their positions.']
}
