import { blame, InputError } from '../core/errors.ts'
import { neutralLabel, presentLabels, type LabelMap, type LabelVoxels } from '../core/volume/labels.ts'
import { gridOf, type Voxels } from '../core/volume/volume.ts'
import { checkBelongs, type Underlay } from './belonging.ts'
import { findScans, listChoices, scanNamed } from './find.ts'
import type { DicomHeaders, FoundScan, Scan } from './scan.ts'

/** Points at one volume. */
export interface ScanSource {
  /** A file, folder or archive. `FILE#name` picks a volume as `series` does. */
  path: string
  /** Which one, where the path holds several: its number or name in `lamina info`. */
  series?: string
}

export type LoadedScan = Scan & Omit<FoundScan, 'load'>

/** Reads an image, or with `onto` a mask for that image. */
export function readScan(source: ScanSource, onto?: Underlay): Promise<LoadedScan> {
  return readChosen(source, onto && 'segmentation', onto)
}

async function readChosen(
  { path, series }: ScanSource,
  purpose: FoundScan['purpose'],
  onto?: Underlay,
): Promise<LoadedScan> {
  const { scans, skipped } = await findScans(path)
  const { load, ...found } = await blame(path, () =>
    series === undefined ? onlyOne(scans, purpose) : scanNamed(scans, series),
  )
  const scan = await load(onto?.volume)
  if (onto) scan.warnings.push(...(await blame(path, () => checkBelongs({ ...found, ...scan }, onto))))
  if (found.name !== `series-${series}` && scans.some(({ name }) => name === `series-${series}`)) {
    scan.warnings.push(
      `Number ${series} in the list is ${found.name}, which was used. For DICOM series ${series}, give series-${series}.`,
    )
  }
  if (series === undefined && scans.length > 1) {
    scan.warnings.push(
      `Of the input's ${scans.length} volumes, ${found.name} is the only ${purpose ?? 'full image'}, and was used.`,
    )
  }
  // A damaged first or last slice leaves no gap to show for it.
  const damaged = skipped.filter((file) => file.damaged).length
  if (damaged > 0) scan.warnings.push(`Unreadable files were left out (${damaged}), so the scan may be incomplete.`)
  return { ...found, ...scan }
}

function onlyOne(scans: FoundScan[], purpose: FoundScan['purpose']): FoundScan {
  const fitting = scans.length === 1 ? scans : scans.filter((scan) => scan.purpose === purpose)
  if (fitting.length === 1) return fitting[0]
  throw new InputError(`holds ${scans.length} volumes; choose with --series NAME or FILE#NAME: ${listChoices(scans)}`)
}

/** Reads a segmentation on its own grid; contours are drawn on `onto`. Labels with no name get neutral ones. */
export async function readLabelMap(
  source: ScanSource,
  onto?: Underlay,
): Promise<{ map: LabelMap; dicom?: DicomHeaders; warnings: string[] }> {
  const scan = await readChosen(source, 'segmentation', onto)
  return { map: await blame(source.path, () => asLabelMap(scan)), dicom: scan.dicom, warnings: scan.warnings }
}

export function asLabelMap({ volume, labelInfo, lossy }: Scan): LabelMap {
  if (lossy) throw new InputError('is not a label map: lossy compression has changed its values')
  const voxels = asLabelVoxels(volume.voxels)
  const named = labelInfo?.labels ?? []
  const unnamed = presentLabels(voxels).filter((value) => !named.some((label) => label.value === value))
  const labels = [...named, ...unnamed.map(neutralLabel)].sort((a, b) => a.value - b.value)
  return { ...gridOf(volume), voxels, ...labelInfo, labels }
}

function asLabelVoxels(voxels: Voxels): LabelVoxels {
  if (voxels instanceof Uint8Array) return voxels
  const labels = new Uint16Array(voxels.length)
  let largest = 0
  for (let offset = 0; offset < voxels.length; offset++) {
    // Labels stored with a scale factor come back a rounding error away from whole numbers.
    labels[offset] = voxels[offset] + 0.5
    if (!(Math.abs(labels[offset] - voxels[offset]) < 0.01)) {
      throw new InputError(
        `is not a label map: it holds ${voxels[offset]}, and labels are whole numbers from 0 to 65535`,
      )
    }
    if (labels[offset] > largest) largest = labels[offset]
  }
  return largest < 256 ? new Uint8Array(labels) : labels
}
