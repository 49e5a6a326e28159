import { blame, InputError } from '../../core/errors.ts'
import { exportOptionsSchema, type ExportOptions } from '../../core/export-options.ts'
import { survey, type SurveyedMap } from '../../core/metrics/alignment.ts'
import { isKnee } from '../../core/volume/label-tables.ts'
import { canonicalGrid } from '../../core/volume/orientation.ts'
import { resampleNearest } from '../../core/volume/resample.ts'
import { isUnscaled, sameGrid, voxelVolumeMl } from '../../core/volume/volume.ts'
import { sideOfLaterality } from '../../formats/dicom/headers.ts'
import { readLabelTable, withLabelTable } from '../../formats/label-table.ts'
import { readLabelMap, readScan, type LoadedScan } from '../../formats/read.ts'
import type { ExportRequest } from './request.ts'

/** All that a writer needs. */
export interface ExportContent extends Omit<ExportRequest, 'options'> {
  /** On its own grid, for measuring and meshing. */
  map: SurveyedMap
  /** On the grid of the scan. */
  placed: SurveyedMap
  scan: LoadedScan
  options: ExportOptions
  /** Writers add theirs. */
  warnings: string[]
}

/** A change in a structure's volume that the user should hear of, and one that means that the scan is another. */
const NOTABLE_CHANGE = 0.02
const WRONG_SCAN_LOSS = 0.5

export async function readContent(request: ExportRequest): Promise<ExportContent> {
  const table = request.labelTable === undefined ? [] : await readLabelTable(request.labelTable)
  const scan = { ...(await readScan(request.source)), ...request.facts }
  const read = await readLabelMap(request.labels, scan)
  const named = { ...withLabelTable(read.map, table), ...request.info }
  const headerSide = sideOfLaterality(scan.dicom?.laterality)
  const map = await blame(request.labels.path, () => survey({ ...named, side: named.side ?? headerSide }))
  const refuse = (cause: string): InputError => new InputError(`${request.labels.path}: ${cause}`)
  if (map.regions.size === 0 && !['nifti', 'nrrd', 'report', 'csv'].includes(request.format))
    throw refuse('the segmentation is empty')
  if (request.format === 'stl' && isUnscaled(map))
    throw refuse('the picture has no pixel size, so the size of a surface would be made up')
  if (isKnee(map.labels) && !map.side)
    throw refuse('an export of a knee must state its side; give --side left or --side right')

  const warnings = [...scan.warnings, ...(scan.gaps ?? []), ...read.warnings]
  if (read.map.side && read.map.side !== map.side) {
    warnings.push(`The label file says ${read.map.side}, but the export says ${map.side}, as asked. Check the side.`)
  }
  if (headerSide && headerSide !== map.side) {
    warnings.push(`The segmentation says ${map.side}, but the scan's header says ${headerSide}. Check the side.`)
  }
  if (!map.side && /knee/i.test(scan.dicom?.bodyPart ?? ''))
    warnings.push('The scan is of a knee, but nothing says which; give --side.')

  const onGrid = { ...map, ...resampleNearest(map, scan.volume) }
  const placed = sameGrid(map, scan.volume) ? onGrid : survey(onGrid)
  const volumeOf = (each: SurveyedMap, values: Iterable<number>): number =>
    Iterator.from(values).reduce((sum, value) => sum + (each.regions.get(value)?.voxels ?? 0), 0) * voxelVolumeMl(each)
  if (volumeOf(placed, map.regions.keys()) < (1 - WRONG_SCAN_LOSS) * volumeOf(map, map.regions.keys())) {
    throw refuse(
      `most of the segmentation misses the voxels of ${request.source.path}, going by the positions in their headers`,
    )
  }
  // A DICOM segmentation has a grid of its own as a rule, and its headers have been checked against the scan's.
  if (!(read.dicom && scan.dicom) && !sameGrid(canonicalGrid(map), canonicalGrid(scan.volume))) {
    warnings.push(
      "The labels are on another grid than the scan, and were placed by the patient's coordinates. Check that they were made from this scan.",
    )
  }
  for (const { value, name } of map.labels) {
    const change = volumeOf(placed, [value]) / volumeOf(map, [value]) - 1
    if (!(Math.abs(change) > NOTABLE_CHANGE)) continue
    warnings.push(
      `On the scan's grid the volume of ${name} changes by ${percent(change)}: it reaches past the scan, or was drawn on other voxels.`,
    )
  }
  return { ...request, map, placed, scan, options: exportOptionsSchema.parse(request.options ?? {}), warnings }
}

export function percent(change: number): string {
  return change.toLocaleString('en', { style: 'percent', minimumFractionDigits: 1, signDisplay: 'exceptZero' })
}
