import { cholesky, solveCholesky } from '../algebra/cholesky.ts'
import { compose, IDENTITY, invert, rotation, transformVector, type Affine } from '../volume/affine.ts'
import { sampleLinear } from '../volume/resample.ts'
import { add, AXES, dot, norm, perAxis, subtract, type Vec3 } from '../volume/vector.ts'
import type { Volume } from '../volume/volume.ts'
import { conditionalMeans, type Landmarks } from './landmarks.ts'

export interface Alignment {
  /** From the landmarks' LPS coordinates to the moving volume's. */
  transform: Affine
  /** The share of the moving volume's variance that the landmarks' intensities explain (Roche's correlation ratio). */
  correlationRatio: number
  /** The share of the landmarks that fall inside the moving volume. */
  overlap: number
  /** Whether bright goes with bright. */
  rising: boolean
}

const MAX_ITERATIONS = 25
const LEAST_STEP_MM = 0.05
/** About the radius of a head: it turns a change of the matrix into millimetres. */
const LEVER_MM = 60
/** How strongly an affine is held to a rotation, against a landmark's squared error in units of the variance. */
const STIFFNESS = 0.6

/**
 * Gauss-Newton descent of sum_i rho(moving(T p_i) - f(fixed_i)), where f, the mean of the moving volume for each fixed
 * intensity, is re-estimated at every step, so that the two may have any contrasts. rho is Cauchy's robust loss.
 */
export function align(landmarks: Landmarks, moving: Volume, start: Affine, freedom: 'rigid' | 'affine'): Alignment {
  const { points, bins, centre } = landmarks
  const lpsToIndex = invert(moving.voxelToLps)
  const count = freedom === 'rigid' ? 6 : 12
  const values = new Float64Array(bins.length)
  const gradients = new Float64Array(3 * bins.length)
  const jacobian = new Float64Array(count)
  const arm = new Float64Array(3)
  let transform = start
  for (let iteration = 0, stepMm = Infinity; ; iteration++) {
    sampleWithGradients(moving, compose(lpsToIndex, transform), points, values, gradients)
    const { means, variance, residualVariance, seen, rising } = conditionalMeans(bins, values)
    const result = {
      transform,
      correlationRatio: 1 - residualVariance / variance || 0,
      overlap: seen / bins.length,
      rising,
    }
    if (iteration === MAX_ITERATIONS || stepMm < LEAST_STEP_MM || !(residualVariance > 0) || seen < 10 * count)
      return result

    const system = Array.from({ length: count }, () => new Float64Array(count))
    const descent = new Float64Array(count)
    for (let n = 0; n < bins.length; n++) {
      const residual = values[n] - means[bins[n]]
      if (!Number.isFinite(residual)) continue
      const weight = 1 / (1 + residual ** 2 / (2 * residualVariance)) / (seen * variance)
      for (let axis = 0; axis < 3; axis++) {
        jacobian[axis] = gradients[3 * n + axis]
        arm[axis] = points[3 * n + axis] - centre[axis]
      }
      // By a rotation vector, arm x gradient; by the matrix's entries, their outer product.
      for (let entry = 0; entry < count - 3; entry++) {
        jacobian[3 + entry] =
          freedom === 'rigid'
            ? arm[(entry + 1) % 3] * jacobian[(entry + 2) % 3] - arm[(entry + 2) % 3] * jacobian[(entry + 1) % 3]
            : arm[(entry / 3) | 0] * jacobian[entry % 3]
      }
      for (let row = 0; row < count; row++) {
        descent[row] -= weight * residual * jacobian[row]
        for (let column = 0; column <= row; column++) system[row][column] += weight * jacobian[row] * jacobian[column]
      }
    }
    // Keeps the step finite along directions that the landmarks do not pin down, as across a single slice.
    system.forEach((row, index) => (row[index] += index < 3 ? 1e-6 : 1e-6 * LEVER_MM ** 2))
    if (freedom === 'affine') resistStrain(transform, system, descent)
    const step = solveCholesky(cholesky(system), descent)
    transform = compose(transform, stepTransform(step, centre))
    stepMm = norm([step[0], step[1], step[2]]) + LEVER_MM * Math.hypot(...step.slice(3))
  }
}

/** The values at the points, NaN outside, and their derivatives along the points' own axes. */
function sampleWithGradients(
  moving: Volume,
  toIndex: Affine,
  points: Float32Array,
  values: Float64Array,
  gradients: Float64Array,
): void {
  const [a, b, c] = toIndex.axes
  const { origin } = toIndex
  for (let n = 0; n < values.length; n++) {
    const x = origin[0] + a[0] * points[3 * n] + b[0] * points[3 * n + 1] + c[0] * points[3 * n + 2]
    const y = origin[1] + a[1] * points[3 * n] + b[1] * points[3 * n + 1] + c[1] * points[3 * n + 2]
    const z = origin[2] + a[2] * points[3 * n] + b[2] * points[3 * n + 1] + c[2] * points[3 * n + 2]
    const value = (values[n] = sampleLinear(moving, x, y, z, NaN))
    const dx = sampleLinear(moving, x + 0.5, y, z, value) - sampleLinear(moving, x - 0.5, y, z, value)
    const dy = sampleLinear(moving, x, y + 0.5, z, value) - sampleLinear(moving, x, y - 0.5, z, value)
    const dz = sampleLinear(moving, x, y, z + 0.5, value) - sampleLinear(moving, x, y, z - 0.5, value)
    gradients[3 * n] = a[0] * dx + a[1] * dy + a[2] * dz
    gradients[3 * n + 1] = b[0] * dx + b[1] * dy + b[2] * dz
    gradients[3 * n + 2] = c[0] * dx + c[1] * dy + c[2] * dz
  }
}

/** Adds STIFFNESS |E + (D + D') / 2|^2 for the strain E = (A'A - I) / 2 and the step D, which leaves rotation free. */
function resistStrain({ axes }: Affine, system: Float64Array[], descent: Float64Array): void {
  for (const i of AXES) {
    for (const j of AXES) {
      const [entry, mirrored] = [3 + 3 * i + j, 3 + 3 * j + i]
      descent[entry] -= (STIFFNESS * (dot(axes[i], axes[j]) - Number(i === j))) / 2
      system[entry][entry] += STIFFNESS / 2
      system[entry][mirrored] += STIFFNESS / 2
    }
  }
}

/** A shift, and then either a rotation vector or a change of each matrix column, about `centre`. */
function stepTransform(step: number[], centre: Vec3): Affine {
  const triple = (index: number): Vec3 => perAxis((axis) => step[3 * index + axis])
  const [a, b, c] =
    step.length === 6 ? rotation(triple(1)).axes : IDENTITY.axes.map((axis, column) => add(axis, triple(1 + column)))
  const linear: Affine = { axes: [a, b, c], origin: [0, 0, 0] }
  return { ...linear, origin: add(triple(0), subtract(centre, transformVector(linear, centre))) }
}
