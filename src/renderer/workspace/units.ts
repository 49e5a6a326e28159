import type { PlaneName } from '../../core/volume/planes.ts'
import { isUnscaled, voxelVolumeMl } from '../../core/volume/volume.ts'
import type { Series } from '../api/library.ts'

/** A picture that came with no geometry is measured in pixels: millimetres would be made up. */
export function lengthUnit({ grid, orientationUnknown }: Series): 'mm' | 'px' {
  return isUnscaled({ ...grid, orientationUnknown }) ? 'px' : 'mm'
}

export function formatVolume(series: Series, voxels: number): string {
  if (lengthUnit(series) === 'px') return `${voxels.toLocaleString('en')} px`
  const ml = voxels * voxelVolumeMl(series.grid)
  return `${ml.toFixed(ml >= 100 ? 1 : ml >= 1 || ml === 0 ? 2 : 3)} ml`
}

/** Four significant digits, and every digit of a whole number. */
export function formatValue(value: number): string {
  return String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)))
}

const PLANES = {
  axial: { title: 'Axial', unoriented: 'Plane 1', colour: '#ff9d94' },
  sagittal: { title: 'Sagittal', unoriented: 'Plane 2', colour: '#f5d76e' },
  coronal: { title: 'Coronal', unoriented: 'Plane 3', colour: '#86d99b' },
}

export const planeColour = (name: PlaneName): string => PLANES[name].colour

export function planeTitle({ grid, orientationUnknown }: Series, name: PlaneName): string {
  if (!orientationUnknown) return PLANES[name].title
  return grid.dimensions.includes(1) ? 'Image' : PLANES[name].unoriented
}
