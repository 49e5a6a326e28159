import { cross, dot, norm, perAxis, scale, subtract, type Vec3 } from './vector.ts'

/** The map p -> origin + p[0] axes[0] + p[1] axes[1] + p[2] axes[2]. The axes are the matrix's columns. */
export interface Affine {
  readonly axes: readonly [Vec3, Vec3, Vec3]
  readonly origin: Vec3
}

export function scaling([x, y, z]: Vec3, origin: Vec3 = [0, 0, 0]): Affine {
  return {
    axes: [
      [x, 0, 0],
      [0, y, 0],
      [0, 0, z],
    ],
    origin,
  }
}

export const IDENTITY: Affine = scaling([1, 1, 1])

export function transformVector({ axes: [a, b, c] }: Affine, [x, y, z]: Vec3): Vec3 {
  return [a[0] * x + b[0] * y + c[0] * z, a[1] * x + b[1] * y + c[1] * z, a[2] * x + b[2] * y + c[2] * z]
}

export function transformPoint(affine: Affine, point: Vec3): Vec3 {
  const [x, y, z] = transformVector(affine, point)
  return [x + affine.origin[0], y + affine.origin[1], z + affine.origin[2]]
}

/** The map that applies `inner` first, then `outer`. */
export function compose(outer: Affine, inner: Affine): Affine {
  const [a, b, c] = inner.axes.map((axis) => transformVector(outer, axis))
  return { axes: [a, b, c], origin: transformPoint(outer, inner.origin) }
}

export function determinant({ axes: [a, b, c] }: Affine): number {
  return dot(a, cross(b, c))
}

export function invert(affine: Affine): Affine {
  const [a, b, c] = affine.axes
  const rows = [cross(b, c), cross(c, a), cross(a, b)].map((row) => scale(row, 1 / determinant(affine)))
  const column = (index: number): Vec3 => perAxis((row) => rows[row][index])
  return { axes: [column(0), column(1), column(2)], origin: perAxis((row) => -dot(rows[row], affine.origin)) }
}

/** The rotation about `centre` whose axis is the direction of `radians`, and whose angle its length (Rodrigues). */
export function rotation(radians: Vec3, centre: Vec3 = [0, 0, 0]): Affine {
  const angle = norm(radians)
  if (angle === 0) return IDENTITY
  const unit = scale(radians, 1 / angle)
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
  const [a, b, c] = IDENTITY.axes.map((v) =>
    perAxis((i) => v[i] * cos + cross(unit, v)[i] * sin + unit[i] * dot(unit, v) * (1 - cos)),
  )
  const turn: Affine = { axes: [a, b, c], origin: [0, 0, 0] }
  return { ...turn, origin: subtract(centre, transformVector(turn, centre)) }
}
