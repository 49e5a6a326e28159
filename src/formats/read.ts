import { blame, InputError } from '../core/errors.ts'
import { neutralLabel, presentLabels, type LabelMap, type LabelVoxels } from '../core/volume/labels.ts'
import { gridOf, type Grid, type Voxels } from '../core/volume/volume.ts'
import { findScans } from './find.ts'
import type { FoundScan, Scan } from './scan.ts'

/** Points at one volume. */
export interface ScanSource {
  path: string
  /** Which one, where the path holds several: its number or name in `lamina info`. */
  series?: string
}

export type LoadedScan = Scan & Omit<FoundScan, 'load'>

export async function readScan({ path, series }: ScanSource, onto?: Grid): Promise<LoadedScan> {
  const { scans } = await findScans(path)
  return blame(path, async () => {
    const { load, ...found } = choose(scans, series)
    return { ...found, ...(await load(onto)) }
  })
}

function choose(scans: FoundScan[], series?: string): FoundScan {
  if (series === undefined && scans.length === 1) return scans[0]
  const chosen = scans.find(({ name }) => name === series) ?? scans[Number(series) - 1]
  if (chosen) return chosen
  const choices = scans.map(({ name }, index) => `${index + 1} (${name})`).join(', ')
  const problem = series === undefined ? `holds ${scans.length} volumes` : `holds no volume "${series}"`
  throw new InputError(`${problem}; choose with --series: ${choices}`)
}

/** Reads a segmentation on its own grid; contours are drawn on `onto`. Labels with no name get neutral ones. */
export async function readLabelMap(source: ScanSource, onto?: Grid): Promise<{ map: LabelMap; warnings: string[] }> {
  const scan = await readScan(source, onto)
  return { map: await blame(source.path, () => asLabelMap(scan)), warnings: scan.warnings }
}

export function asLabelMap({ volume, labelInfo }: Scan): LabelMap {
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
