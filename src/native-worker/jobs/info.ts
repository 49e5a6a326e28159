import { orientationCode } from '../../core/volume/orientation.ts'
import { isUnscaled, spacingMm } from '../../core/volume/volume.ts'
import type { FoundScan, Scan } from '../../formats/scan.ts'
import { eachScan } from '../each-scan.ts'
import { defineJob } from '../job.ts'

/** Reads every volume in full, since only that shows whether it can be read. */
export default defineJob('info', ({ path }: { path: string }, { report }) =>
  eachScan(path, report, async (found, index) => ({ number: index + 1, ...summarise(found, await found.load()) })),
)

function summarise({ name, description, purpose, path, modality, dicom }: FoundScan, scan: Scan) {
  const { volume, warnings, gaps = [], labelInfo } = scan
  return {
    name,
    description,
    purpose,
    path,
    modality,
    dimensions: volume.dimensions,
    spacingMm: isUnscaled(volume) ? null : spacingMm(volume),
    orientation: scan.orientationUnknown ? 'unknown' : orientationCode(volume),
    voxelToLps: volume.voxelToLps,
    voxelType: volume.voxels.constructor.name.replace('Array', '').toLowerCase(),
    labels: labelInfo?.labels,
    dicom: dicom && { ...dicom, images: dicom.images.length },
    warnings,
    gaps,
  }
}
