import type { Compute } from '../../compute/compute.ts'
import { boundsOf, centresLps } from '../../shape/points.ts'
import type { ShapeModel } from '../../shape/shape-model.ts'
import { voxelsOf } from '../../shape/voxel-list.ts'
import type { Mask } from '../../volume/volume.ts'
import type { Side } from '../anatomy.ts'
import { shareDistances, type BoneDistances } from '../fitting/bone-distances.ts'
import { fitShapesToLabels } from '../fitting/fit-labels.ts'
import { sideOf } from '../fitting/knee-fit.ts'

const TROCHLEA_DEPTH_MM = 20

/**
 * The trochlea's cartilage reaches higher on its lateral side. This is the covariance of x and z over the front of the femur's, in mm²:
 * mostly negative in a right knee, and positive in a left one.
 */
export function trochleaTilt(compute: Compute, cartilage: Mask): number {
  const points = centresLps(cartilage, voxelsOf(compute, cartilage))
  const front = boundsOf(points).low[1]
  let [count, x, z, xz] = [0, 0, 0, 0]
  for (let at = 0; at < points.length; at += 3) {
    if (points[at + 1] > front + TROCHLEA_DEPTH_MM) continue
    count++
    x += points[at]
    z += points[at + 2]
    xz += points[at] * points[at + 2]
  }
  return count > 0 ? xz / count - (x / count) * (z / count) : 0
}

/** A fit tells surely which knees share the template's side; a vote of all their tilts then tells which side that is. */
export function agreeOnSides(
  compute: Compute,
  template: readonly ShapeModel[],
  knees: readonly BoneDistances[],
  tilts: readonly number[],
): Side[] {
  const likeTemplate = knees.map(
    (distances) =>
      sideOf(compute.scratch(() => fitShapesToLabels(compute, template, shareDistances(compute, distances))).knee) ===
      'right',
  )
  const vote = tilts.reduce((sum, tilt, index) => sum + (likeTemplate[index] ? tilt : -tilt), 0)
  return likeTemplate.map((alike) => (alike === vote < 0 ? 'right' : 'left'))
}
