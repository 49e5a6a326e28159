import { compose, invert, scaling, transformPoint } from '../../core/volume/affine.ts'
import { scale, subtract, type Vec3 } from '../../core/volume/vector.ts'
import { spacingMm, type Grid } from '../../core/volume/volume.ts'
import { directionsOf, gridOfPlanes } from './plane.ts'
import type { Slice } from './slices.ts'
import { finestStep, gapsIn, isEven, latticeStep, lowerMedian, stepsOf, toleranceMm } from './spacing.ts'

/** Smaller sideways shifts, and smaller angles, come from rounded positions and directions. */
const ROUNDING_MM = 0.1
const ROUNDING_DEGREES = 0.1

/** A stored slice's share in a slice of the grid. Its first pixel lies at (`column`, `row`) there. */
export interface Share {
  slice: number
  weight: number
  column: number
  row: number
}

export interface Layout {
  grid: Grid
  /** For each slice of the grid, where the stored slices are not the grid's own. A gap has no shares. */
  shares?: () => Share[][]
  warnings: string[]
  gaps: string[]
}

const mm = (value: number): string => String(Number(value.toFixed(2)))
export const describePosition = (lps: Vec3): string =>
  `(${lps.map((value) => Number(value.toFixed(1))).join(', ')}) mm LPS`

/** The grid for parallel slices in order along their normal, and how they get onto it. */
export function layOut(slices: readonly Slice[]): Layout {
  const [{ plane, columns, rows, located, thicknessMm, statedStepMm }] = slices
  const normal = directionsOf(plane)[2]
  const gridWith = (step: Vec3): Grid => gridOfPlanes(plane, [columns, rows, slices.length], step)
  if (!located || slices.length === 1) {
    const stepMm = (located ? (thicknessMm ?? statedStepMm) : (statedStepMm ?? thicknessMm)) ?? 1
    return { grid: gridWith(scale(normal, stepMm)), warnings: [], gaps: [] }
  }

  // Each slice's first pixel, in the first slice's columns and rows, and in mm along the normal.
  const base = gridWith(normal)
  const toBase = invert(base.voxelToLps)
  const offsets = slices.map((slice) => transformPoint(toBase, slice.plane.positionLps))
  const last = offsets.at(-1)!
  const [columnMm, rowMm] = spacingMm(base)
  const sidewaysMm = ([column, row]: Vec3): number => Math.hypot(column * columnMm, row * rowMm)
  const degrees = (Math.atan2(sidewaysMm(last), last[2]) * 180) / Math.PI
  const tilted = degrees > ROUNDING_DEGREES && sidewaysMm(last) > ROUNDING_MM
  const staggered = offsets.some(
    (offset) => sidewaysMm(subtract(offset, scale(last, offset[2] / last[2]))) > 1.5 * ROUNDING_MM,
  )
  if (!tilted && !staggered && isEven(offsets.map(([, , depth]) => depth))) {
    const drifts = degrees <= ROUNDING_DEGREES && sidewaysMm(last) > ROUNDING_MM / 5
    const span = drifts ? subtract(slices.at(-1)!.plane.positionLps, plane.positionLps) : scale(normal, last[2])
    return { grid: gridWith(scale(span, 1 / (slices.length - 1))), warnings: [], gaps: [] }
  }

  const layout = resampledLayout(
    slices,
    base,
    tilted || staggered ? offsets : offsets.map(([, , depth]) => [0, 0, depth]),
  )
  if (staggered) {
    layout.warnings.unshift('The slices are shifted sideways against each other. Each was moved to its true place.')
  } else if (tilted) {
    layout.warnings.unshift(
      `The scan has a gantry tilt of ${degrees.toFixed(1)} degrees, and was resampled to its true geometry.`,
    )
  }
  return layout
}

/** An even grid along the axes of `base` that holds slices whose first pixels are at the indices `offsets`. */
function resampledLayout(slices: readonly Slice[], base: Grid, offsets: Vec3[]): Layout {
  const depths = offsets.map(([, , depth]) => depth)
  const thicknessesMm = slices.map((slice) => slice.thicknessMm)
  const instances = slices.map(({ order: [instance] }) => instance)
  const gaps = gapsIn(depths, thicknessesMm, instances)
  const latticeMm = latticeStep(depths)
  const stepMm = latticeMm ?? finestStep(depths)
  const count = Math.round(depths.at(-1)! / stepMm) + 1
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const shifts = offsets.map((offset) => Math.round(offset[axis])).sort((a, b) => a - b)
    return [shifts[0], base.dimensions[axis] + shifts.at(-1)! - shifts[0]]
  })
  const share = ([slice, weight]: [number, number]): Share => ({
    slice,
    weight,
    column: offsets[slice][0] - left,
    row: offsets[slice][1] - top,
  })

  const steps = stepsOf(depths)
  const usualMm = lowerMedian(steps)
  const sizes = distinctSteps(steps.filter((_, index) => !gaps.has(index)))
  return {
    grid: {
      dimensions: [width, height, count],
      voxelToLps: compose(base.voxelToLps, scaling([1, 1, stepMm], [left, top, 0])),
    },
    shares: () => weightsAlong(depths, gaps, stepMm, count).map((weights) => weights.map(share)),
    warnings: sizes.length > 1 || !latticeMm ? [describeUneven(sizes.map(mm), stepMm)] : [],
    gaps: [...gaps].map((index) => describeGap(index, slices[index].plane.positionLps, steps[index], usualMm)),
  }
}

/** For each slice of the grid, the stored slices on either side with their weights. Nothing is made up in a gap. */
function weightsAlong(depths: number[], gaps: Set<number>, stepMm: number, count: number): [number, number][][] {
  let before = 0
  return Array.from({ length: count }, (_, k) => {
    const depth = k * stepMm
    while (before < depths.length - 2 && depths[before + 1] <= depth) before++
    const [behind, ahead] = [depth - depths[before], depths[before + 1] - depth]
    const reach = gaps.has(before) ? stepMm / 2 : toleranceMm(stepMm)
    if (Math.min(behind, ahead) <= reach) return [[behind < ahead ? before : before + 1, 1]]
    if (gaps.has(before)) return []
    return [
      [before, ahead / (behind + ahead)],
      [before + 1, behind / (behind + ahead)],
    ]
  })
}

function distinctSteps(steps: number[]): number[] {
  const distinct: number[] = []
  for (const step of steps.sort((a, b) => a - b)) {
    if (step - (distinct.at(-1) ?? -Infinity) > 2 * toleranceMm(step)) distinct.push(step)
  }
  return distinct
}

function describeUneven(sizes: string[], stepMm: number): string {
  const list = sizes.length > 4 ? `${sizes[0]} to ${sizes.at(-1)}` : new Intl.ListFormat('en-GB').format(sizes)
  const detail = sizes.length > 1 ? ` (${list} mm)` : ''
  return `The scan has uneven slice spacing${detail}. It was resampled to steps of ${mm(stepMm)} mm.`
}

function describeGap(index: number, from: Vec3, widthMm: number, usualMm: number): string {
  const missing = Math.round(widthMm / usualMm) - 1
  const what = missing === 1 ? 'A slice is' : `About ${missing} slices are`
  const size = `a ${mm(widthMm)} mm gap where the other steps are ${mm(usualMm)} mm`
  return `${what} missing after slice ${index + 1}, at ${describePosition(from)}: ${size}. It was left blank.`
}
