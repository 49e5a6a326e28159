import type { LabelInfo } from '../core/volume/labels.ts'
import type { Vec3 } from '../core/volume/vector.ts'
import type { Grid, Volume } from '../core/volume/volume.ts'

/** One image, or one frame of a multi-frame image, that a volume was read from. */
export interface DicomImageReference {
  sopClassUid: string
  sopInstanceUid: string
  /** Counted from 1; absent for a single-frame image. */
  frame?: number
  /** The centre of its first pixel. */
  positionLps: Vec3
}

/** What the library lists a series by, and what an exported DICOM object copies from it. Absent tags are ''. */
export interface DicomHeaders {
  patientName: string
  patientId: string
  patientBirthDate: string
  patientSex: string
  studyUid: string
  studyId: string
  studyDate: string
  studyTime: string
  studyDescription: string
  accessionNumber: string
  referringPhysicianName: string
  seriesUid: string
  seriesNumber: string
  seriesDescription: string
  frameOfReferenceUid: string
  bodyPart: string
  /** 'L', 'R' or ''. */
  laterality: string
  images: DicomImageReference[]
}

/** What a DICOM segmentation or structure set says it was drawn on. */
export interface DicomReferences {
  seriesUids: string[]
  imageUids: string[]
  frameOfReferenceUid: string
}

/** A 3D volume as it was read, with everything that the user should be told about it. */
export interface Scan {
  volume: Volume
  warnings: string[]
  /** A sentence for each place where slices are missing. Segmenting across one needs the user's consent. */
  gaps?: string[]
  /** The file gave no orientation, so that left and right are not known. */
  orientationUnknown?: boolean
  /** Low values are shown white (MONOCHROME1). */
  invertedDisplay?: boolean
  /** Compression has changed its values. */
  lossy?: boolean
  /** For a file that says what its labels mean. */
  labelInfo?: LabelInfo
}

/** A volume that an input holds: a series, echo, time point or layer of segments. Its voxels are read on demand. */
export interface FoundScan {
  /** Made of series numbers, echoes and the like: free of patient identity, and safe in a file name. */
  name: string
  /** What tells it from the other volumes of its series or file, such as "echo time 5.19 ms". */
  description?: string
  /** Absent for an ordinary image, and for labels in a file that does not say that they are labels. */
  purpose?: 'segmentation' | 'localiser'
  /** The file it comes from, or the first of them. */
  path: string
  /** Absent for contours, which have no grid of their own. */
  dimensions?: Vec3
  /** As in DICOM: MR, CT, US, SEG, RTSTRUCT ... */
  modality?: string
  dicom?: DicomHeaders
  refersTo?: DicomReferences
  /** Contours are drawn on `onto`, and a picture of the same size is laid over it. All else keeps its own grid. */
  load(onto?: Grid): Promise<Scan>
}

export interface SkippedFile {
  path: string
  reason: string
  /** It may have held part of a scan, unlike a document or a viewer program. */
  damaged?: boolean
  /** What a DICOM object with no image is, such as "RT Plan". */
  kind?: string
}

export interface Findings {
  scans: FoundScan[]
  skipped: SkippedFile[]
}
