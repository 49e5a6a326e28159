import type { PlaneName } from '../../core/volume/planes.ts'
import type { Series } from '../api/library.ts'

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
