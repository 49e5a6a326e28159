import { cholesky, solveCholesky } from '../algebra/cholesky.ts'
import { compose, invert, rotation, scaling, transformPoint, type Affine } from '../volume/affine.ts'
import { add, subtract, type Vec3 } from '../volume/vector.ts'
import { pickRows, transformDirections, transformPoints, transformVectors } from './points.ts'
import { orientedSurface, type OrientedPoints, type Surface } from './surface.ts'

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

/** Where the bone's boundary seems to lie: a step along each point's normal, and its precision (0 where unseen). */
export interface Targets {
  offsetsMm: Float32Array
  precisions: Float32Array
}

/** A few vertices that stand in for the whole surface while pose and shape are fitted. */
export interface Landmarks extends OrientedPoints {
  vertices: number[]
  modes: Float32Array[]
  pivot: Vec3
}

const POSE_LENGTH = 9

export function restingFit(anchor: Affine): BoneFit {
  return { anchor, pose: Array.from({ length: POSE_LENGTH }, () => 0), weights: [] }
}

export function landmarksOf({ mean, triangles, modes, pivot }: ShapeModel, vertices: number[]): Landmarks {
  const { normals } = orientedSurface(mean, triangles)
  const pick = (values: Float32Array): Float32Array => pickRows(values, vertices)
  return { vertices, points: pick(mean), normals: pick(normals), modes: modes.map(pick), pivot }
}

/** From the model's frame to the patient's. */
export function modelToLps({ anchor, pose: [x, y, z, rx, ry, rz, size, width, depth] }: BoneFit, pivot: Vec3): Affine {
  const stretch = scaling([Math.exp(size + width), Math.exp(size + depth), Math.exp(size)])
  const linear = compose(rotation([rx, ry, rz]), stretch)
  return compose(anchor, { ...linear, origin: subtract(add(pivot, [x, y, z]), transformPoint(linear, pivot)) })
}

function shapeOf(mean: Float32Array, modes: Float32Array[], weights: number[]): Float32Array {
  const points = mean.slice()
  for (const [m, weight] of weights.entries()) {
    const mode = modes[m]
    for (let i = 0; i < points.length; i++) points[i] += weight * mode[i]
  }
  return points
}

export function placeSurface({ mean, modes, pivot, triangles }: ShapeModel, fit: BoneFit): Surface {
  return orientedSurface(transformPoints(modelToLps(fit, pivot), shapeOf(mean, modes, fit.weights)), triangles)
}

/** The normals are the mean shape's, which is near enough to search along. */
export function placeLandmarks({ points, normals, modes, pivot }: Landmarks, fit: BoneFit): OrientedPoints {
  const toLps = modelToLps(fit, pivot)
  return {
    points: transformPoints(toLps, shapeOf(points, modes, fit.weights)),
    normals: transformDirections(toLps, normals),
  }
}

/**
 * One Gauss-Newton step on sum_v w_v (n_v . (x_v - target_v))^2 + |pose / poseSpread|^2 + |b|^2, in which only the
 * distance along the normal counts, so that the surface may slide.
 */
export function improveFit(
  { modes, pivot }: Landmarks,
  fit: BoneFit,
  placed: OrientedPoints,
  { offsetsMm, precisions }: Targets,
  poseSpread: readonly number[],
  modeCount: number,
): BoneFit {
  const points = transformPoints(invert(fit.anchor), placed.points)
  const normals = transformVectors(invert(fit.anchor), placed.normals)
  const centre = add(pivot, [fit.pose[0], fit.pose[1], fit.pose[2]])
  const used = modes.slice(0, modeCount)
  const current = [...fit.pose, ...used.map((_, m) => fit.weights[m] ?? 0)]
  const size = current.length
  const matrix = current.map(() => new Float64Array(size))
  const gradient = new Float64Array(size)
  const row = new Float64Array(size)
  for (let v = 0; v < offsetsMm.length; v++) {
    if (!(precisions[v] > 0)) continue
    // The anchor may scale, and a normal mapped by its inverse then has length 1 / scale.
    const gain = 1 / (normals[3 * v] ** 2 + normals[3 * v + 1] ** 2 + normals[3 * v + 2] ** 2)
    const nx = (row[0] = gain * normals[3 * v])
    const ny = (row[1] = gain * normals[3 * v + 1])
    const nz = (row[2] = gain * normals[3 * v + 2])
    const x = points[3 * v] - centre[0]
    const y = points[3 * v + 1] - centre[1]
    const z = points[3 * v + 2] - centre[2]
    row[3] = y * nz - z * ny
    row[4] = z * nx - x * nz
    row[5] = x * ny - y * nx
    row[6] = x * nx + y * ny + z * nz
    row[7] = x * nx
    row[8] = y * ny
    for (let m = 0; m < used.length; m++) {
      row[POSE_LENGTH + m] = used[m][3 * v] * nx + used[m][3 * v + 1] * ny + used[m][3 * v + 2] * nz
    }
    for (let i = 0; i < size; i++) {
      const weighted = precisions[v] * row[i]
      gradient[i] += weighted * offsetsMm[v]
      const sums = matrix[i]
      for (let j = 0; j <= i; j++) sums[j] += weighted * row[j]
    }
  }
  for (let i = 0; i < size; i++) {
    const precision = (poseSpread[i] ?? 1) ** -2
    matrix[i][i] += precision
    gradient[i] -= precision * current[i]
  }
  const step = solveCholesky(cholesky(matrix), gradient)
  const next = current.map((value, i) => value + step[i])
  return { anchor: fit.anchor, pose: next.slice(0, POSE_LENGTH), weights: next.slice(POSE_LENGTH) }
}
