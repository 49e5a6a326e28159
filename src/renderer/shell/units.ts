import { isUnscaled, spacingMm, voxelVolumeMl } from '../../core/volume/volume.ts'
import type { Series } from '../../library/records.ts'

type Measured = Pick<Series, 'grid' | 'orientationUnknown'>

export function lengthUnit({ grid, orientationUnknown }: Measured): 'mm' | 'px' {
  return isUnscaled({ ...grid, orientationUnknown }) ? 'px' : 'mm'
}

export function formatVolume(series: Measured, voxels: number): string {
  if (lengthUnit(series) === 'px') return `${voxels.toLocaleString('en')} px`
  const ml = voxels * voxelVolumeMl(series.grid)
  return `${ml.toFixed(ml >= 100 ? 1 : ml >= 1 || ml === 0 ? 2 : 3)} ml`
}

export function formatSpacing(series: Measured): string {
  if (lengthUnit(series) === 'px') return 'No pixel size'
  const lengths = spacingMm(series.grid).map((mm) => Number(mm.toFixed(2)))
  return `${lengths.join(' × ')} mm`
}

/** Four significant digits, and every digit of a whole number. */
export function formatValue(value: number): string {
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)))
}
