import type { Compute } from '../../compute/compute.ts'
import { marchCubes } from '../../mesh/marching-cubes.ts'
import { centresLps, transformPoints } from '../../shape/points.ts'
import type { ShapeModel } from '../../shape/shape-model.ts'
import { diffuse } from '../../shape/surface.ts'
import { compose, scaling } from '../../volume/affine.ts'
import { scale, type Vec3 } from '../../volume/vector.ts'
import { voxelCount, withVoxels, type Grid } from '../../volume/volume.ts'

/**
 * Centres and half-axes in LPS millimetres from the middle of the cerebrum, each for a left and a right one. Together
 * they follow the hull of the BrainWeb brain to 2 mm (root mean square).
 */
const ELLIPSOIDS = [
  [6, 4, 11, 61, 74, 57],
  [-3, -45, -3, 63, 44, 38],
  [12, 32, -9, 45, 53, 59],
  [55, 9, -12, 15, 41, 30],
  [34, -17, -28, 28, 27, 33],
  [26, 41, -41, 32, 29, 30],
  [3, 24, -42, 16, 19, 31],
]
/** BrainWeb has the size of the MNI template, which is larger than most brains, above all in height. */
const USUAL_SIZE: Vec3 = [0.93, 0.95, 0.85]
const GRID: Grid = { dimensions: [24, 28, 24], voxelToLps: scaling([7, 7, 7], [-80.5, -96, -84]) }
/** The length of a small adult head. Unlike its depth or volume, a slab of it has that too. */
const ADULT_LENGTH_MM = 165
/** Takes out the steps of the grid. */
const SMOOTHING_STEPS = 3

/** The outline of a usual brain, with cerebellum and stem but no sulci. It shrinks with a child's head. */
export function usualShape(compute: Compute, headLengthMm: number): ShapeModel {
  const voxels = new Uint8Array(voxelCount(GRID))
  const centres = centresLps(GRID, [...voxels.keys()])
  for (const [x, y, z, a, b, c] of ELLIPSOIDS) {
    for (let at = 0; at < voxels.length; at++) {
      const [u, v, w] = [Math.abs(centres[3 * at]) - x, centres[3 * at + 1] - y, centres[3 * at + 2] - z]
      if ((u / a) ** 2 + (v / b) ** 2 + (w / c) ** 2 < 1) voxels[at] = 1
    }
  }
  const { positions, triangles } = marchCubes(withVoxels(GRID, voxels))
  const mean = transformPoints(
    compose(scaling(scale(USUAL_SIZE, Math.min(1, headLengthMm / ADULT_LENGTH_MM))), GRID.voxelToLps),
    diffuse(compute, triangles, positions, SMOOTHING_STEPS),
  )
  return { mean, triangles, modes: [], shaftEnd: new Uint8Array(mean.length / 3), pivot: [0, 0, 0] }
}
