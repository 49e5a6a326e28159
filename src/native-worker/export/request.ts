import type { ExportFormat, ExportOptions } from '../../core/export-options.ts'
import type { LabelPair } from '../../core/metrics/pairing.ts'
import type { LabelInfo } from '../../core/volume/labels.ts'
import type { LoadedScan, ScanSource } from '../../formats/read.ts'
import type { RunRecord } from '../segmentation/result.ts'

export interface ExportRequest {
  labels: ScanSource
  /** The scan that was segmented. Label files are written on its grid. */
  source: ScanSource
  /** What the library knows of a scan whose copy, being NIfTI, cannot say it. */
  facts?: Partial<Pick<LoadedScan, 'dicom' | 'modality' | 'warnings' | 'invertedDisplay' | 'lossy'>>
  /** Whom the library files a scan under that is not DICOM. It is written only where identity is asked for. */
  patientName?: string
  /** The record of an automatic result, or of the one that it was edited from. */
  run?: RunRecord
  /** A segmentation to compare with, in a report or table. */
  reference?: ScanSource
  /** Which of its labels to compare with which. By default, `pairLabels`. */
  pairs?: LabelPair[]
  /** Names for labels that have none: `brain`, `knee` or the path of a table. */
  labelTable?: string
  /** Takes the place of what the label file says. */
  info?: Partial<LabelInfo>
  format: ExportFormat
  options?: Partial<ExportOptions>
  /** A file, or for STL a folder. */
  out: string
  /** The user's consent to replace what is at `out`. */
  overwrite?: boolean
}

export interface ExportResult {
  files: string[]
  /** Sentences to show: the side, whether it has been reviewed, each surface's change in volume. */
  notes: string[]
  warnings: string[]
}
