import { InputError } from '../../core/errors.ts'
import { compose, IDENTITY, scaling } from '../../core/volume/affine.ts'
import { perAxis, scale, type Vec3 } from '../../core/volume/vector.ts'
import { completeAxes } from '../axes.ts'
import { UNORIENTED, UNSCALED, type RawVolumes } from '../raw-volumes.ts'
import { numbersIn } from '../text-header.ts'

const SIGNS_TO_LPS: Record<string, Vec3> = { lps: [1, 1, 1], ras: [-1, -1, 1], las: [1, -1, 1] }
const MM_PER_UNIT: Record<string, number> = { m: 1000, cm: 10, um: 0.001, micron: 0.001, microns: 0.001, µm: 0.001 }

type Shape = Pick<RawVolumes, 'grid' | 'count' | 'interleaved' | 'colours' | 'warnings' | 'orientationUnknown'>

/** Tells the axes of space from a list or colour axis before or after them, and places the former. */
export function nrrdGeometry(fields: Map<string, string>, sizes: number[]): Shape {
  const kinds = fields.get('kinds')?.toLowerCase().split(/\s+/) ?? []
  const directions = fields
    .get('spacedirections')
    ?.match(/none|\([^)]*\)/g)
    ?.map(numbersIn)
  const inSpace = (axis: number): boolean =>
    directions
      ? directions[axis]?.length > 1 && directions[axis].slice(0, 3).some(Boolean)
      : /^(domain|space|none|\?+)$/.test(kinds[axis] ?? 'space')
  const axes = [...sizes.keys()].filter(inSpace).slice(0, 3)
  const others = [...sizes.keys()].filter((axis) => !axes.includes(axis) && sizes[axis] !== 1)
  const interleaved = others.length === 1 && others[0] < axes[0]
  if (axes.length < 2 || !(interleaved || others.every((axis) => axis > axes.at(-1)!))) {
    throw new InputError('its axes are not those of an image, or of a list of images')
  }
  const count = others.reduce((product, axis) => product * sizes[axis], 1)
  const coloured = interleaved && /^(rgba?|[34])-color$/.test(kinds[others[0]]) && count >= 3

  // A space is named in full, as in left-posterior-superior-time, or by its initials.
  const space = fields.get('space')?.toLowerCase() ?? ''
  const signs = SIGNS_TO_LPS[(space.includes('-') ? space.replaceAll(/(\w)\w*-?/g, '$1') : space).slice(0, 3)]
  const orientationUnknown = !signs || !directions
  const warnings = orientationUnknown ? [UNORIENTED] : []
  const spacings = numbersIn(fields.get('spacings'))
  if (!directions && axes.some((axis) => !spacings[axis])) warnings.push(UNSCALED)
  const vector = (values: number[]): Vec3 => perAxis((axis) => values[axis] ?? 0)
  const steps = axes.map((axis, index) =>
    directions ? vector(directions[axis]) : scale(IDENTITY.axes[index], spacings[axis] || 1),
  )
  const unit = MM_PER_UNIT[/"(.*?)"/.exec(fields.get('spaceunits') ?? '')?.[1] ?? ''] ?? 1
  const stored = { axes: completeAxes(steps), origin: vector(numbersIn(fields.get('spaceorigin'))) }
  return {
    grid: {
      dimensions: perAxis((axis) => sizes[axes[axis]] ?? 1),
      voxelToLps: compose(scaling(scale(signs ?? [1, 1, 1], unit)), stored),
    },
    ...(coloured ? { count: 1, colours: count } : { count, interleaved }),
    warnings,
    orientationUnknown,
  }
}
