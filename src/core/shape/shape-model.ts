import { cholesky, solveCholesky } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import { placeShapes, sumNormalEquations } from '../kernels/shape-model.wasm.ts'
import { compose, invert, rotation, scaling, transformPoint, type Affine } from '../volume/affine.ts'
import { add, subtract, type Vec3 } from '../volume/vector.ts'
import { endToEnd, packAffines } from './kernel-calls.ts'
import { pickRows } from './points.ts'
import { orientedSurface, sharePoints, type OrientedPoints, type Surface } from './surface.ts'
import type { Targets } from './targets.ts'

/**
 * A bone's shapes, x = mean + sum_m b_m mode_m with b ~ N(0, I). All three bones share one frame, that of a mean right
 * knee in LPS millimetres with its origin in the joint space.
 */
export interface ShapeModel {
  mean: Float32Array
  triangles: Uint32Array
  modes: Float32Array[]
  /** 1 for the vertices of the flat end that closes a shaft, which is no anatomy. */
  shaftEnd: Uint8Array
  /** What the bone turns and grows about. */
  pivot: Vec3
}

/** A bone in a patient: a shape, moved by its own small `pose`, then by the `anchor` that places the whole knee. */
export interface BoneFit {
  anchor: Affine
  /** Shift in mm (3), rotation in radians (3), and the logarithms of size, extra width and extra depth. */
  pose: number[]
  weights: number[]
}

/** A few vertices that stand in for the whole surface while pose and shape are fitted, in the solver's memory. */
export interface Landmarks extends OrientedPoints {
  vertices: number[]
  /** One after another. */
  modes: Float32Array
  pivot: Vec3
}

const POSE_LENGTH = 9

export function restingFit(anchor: Affine): BoneFit {
  return { anchor, pose: Array.from({ length: POSE_LENGTH }, () => 0), weights: [] }
}

const knownNormals = new WeakMap<Float32Array, Float32Array>()

export function landmarksOf(
  compute: Compute,
  { mean, triangles, modes, pivot }: ShapeModel,
  vertices: number[],
): Landmarks {
  if (!knownNormals.has(mean)) knownNormals.set(mean, orientedSurface(mean, triangles).normals)
  const pick = (values: Float32Array): Float32Array => pickRows(values, vertices)
  const points = sharePoints(compute, { points: pick(mean), normals: pick(knownNormals.get(mean)!) })
  return { vertices, ...points, modes: endToEnd(compute, modes.map(pick)), pivot }
}

/** From the model's frame to the patient's. */
export function modelToLps({ anchor, pose: [x, y, z, rx, ry, rz, size, width, depth] }: BoneFit, pivot: Vec3): Affine {
  const stretch = scaling([Math.exp(size + width), Math.exp(size + depth), Math.exp(size)])
  const linear = compose(rotation([rx, ry, rz]), stretch)
  return compose(anchor, { ...linear, origin: subtract(add(pivot, [x, y, z]), transformPoint(linear, pivot)) })
}

export function placeSurface(compute: Compute, { mean, modes, pivot, triangles }: ShapeModel, fit: BoneFit): Surface {
  return compute.scratch(() => {
    const whole = {
      points: compute.shared(mean),
      normals: compute.allocate(Float32Array, mean.length),
      modes: endToEnd(compute, modes.slice(0, fit.weights.length)),
      pivot,
    }
    return orientedSurface(placeLandmarks(compute, whole, [fit]).points.slice(), triangles)
  })
}

/**
 * The landmarks of one fit after another; all use as many modes. The normals are the mean shape's, which is near enough
 * to search along.
 */
export function placeLandmarks(
  compute: Compute,
  { points: mean, normals: meanNormals, modes, pivot }: Omit<Landmarks, 'vertices'>,
  fits: readonly BoneFit[],
): OrientedPoints {
  const [points, normals] = [0, 1].map(() => compute.reserve(Float32Array, fits.length * mean.length))
  const weights = compute.copy(
    Float32Array,
    fits.flatMap((fit) => fit.weights),
  )
  const toLps = packAffines(
    compute,
    fits.map((fit) => modelToLps(fit, pivot)),
  )
  const shapes = { mean, meanNormals, modes, count: mean.length / 3, weights, modeCount: weights.length / fits.length }
  compute.run(placeShapes, fits.length, { ...shapes, toLps, points, normals })
  return { points, normals }
}

/**
 * For each fit, one Gauss-Newton step on sum_v w_v (n_v . (x_v - target_v))^2 + |pose / poseSpread|^2 + |b|^2, in which
 * only the distance along the normal counts, so that the surface may slide.
 */
export function improveFits(
  compute: Compute,
  { vertices, modes, pivot }: Landmarks,
  fits: readonly BoneFit[],
  observed: OrientedPoints & Targets,
  poseSpread: readonly number[],
  mostModes: number,
): BoneFit[] {
  const count = vertices.length
  const modeCount = Math.min(mostModes, modes.length / (3 * count || 1))
  const size = POSE_LENGTH + modeCount
  const width = 2 * Math.ceil((size + 1) / 2)
  const toPivots = fits.map(({ anchor, pose: [x, y, z] }) => {
    const { axes, origin } = invert(anchor)
    return { axes, origin: subtract(origin, add(pivot, [x, y, z])) }
  })
  const [rows, sums] = [width, width * width].map((length) => compute.allocate(Float64Array, fits.length * length))
  const toPivot = packAffines(compute, toPivots)
  compute.run(sumNormalEquations, fits.length, { ...observed, count, modes, modeCount, toPivot, width, rows, sums })
  return fits.map(({ anchor, pose, weights }, n) => {
    const rowOf = (i: number): Float64Array => sums.subarray((n * width + i) * width, (n * width + i) * width + size)
    const current = Array.from({ length: size }, (_, i) => pose[i] ?? weights[i - POSE_LENGTH] ?? 0)
    const [matrix, gradient] = [current.map((_, i) => rowOf(i)), rowOf(size)]
    for (let i = 0; i < size; i++) {
      const precision = (poseSpread[i] ?? 1) ** -2
      matrix[i][i] += precision
      gradient[i] -= precision * current[i]
    }
    const next = solveCholesky(cholesky(matrix), gradient).map((step, i) => current[i] + step)
    return { anchor, pose: next.slice(0, POSE_LENGTH), weights: next.slice(POSE_LENGTH) }
  })
}
