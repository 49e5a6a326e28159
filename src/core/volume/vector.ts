export type Vec3 = readonly [number, number, number]
export type Axis = 0 | 1 | 2

export const AXES = [0, 1, 2] as const

export const perAxis = (value: (axis: Axis) => number): Vec3 => [value(0), value(1), value(2)]
export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
export const scale = (a: Vec3, factor: number): Vec3 => [a[0] * factor, a[1] * factor, a[2] * factor]
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
export const norm = (a: Vec3): number => Math.sqrt(dot(a, a))
export const normalise = (a: Vec3): Vec3 => scale(a, 1 / norm(a))
export const distance = (a: Vec3, b: Vec3): number => norm(subtract(a, b))
export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
]
