// Short names for arithmetic on four floats, so that a formula reads as one.

export function each(value: f32): v128 {
  return f32x4.splat(value)
}

export function plus(a: v128, b: v128): v128 {
  return f32x4.add(a, b)
}

export function minus(a: v128, b: v128): v128 {
  return f32x4.sub(a, b)
}

export function times(a: v128, b: v128): v128 {
  return f32x4.mul(a, b)
}

export function over(a: v128, b: v128): v128 {
  return f32x4.div(a, b)
}

export function scaled(factor: f32, a: v128): v128 {
  return times(each(factor), a)
}

/** `a` where `b` is NaN. */
export function larger(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b)
}

/** `a` where `b` is NaN. */
export function smaller(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b)
}

/** `a`, but 0 where `test` is NaN. */
export function whereKnown(test: v128, a: v128): v128 {
  return v128.and(f32x4.eq(test, test), a)
}

/** `first` and the three whole numbers after it. */
export function countingFrom(first: i32): v128 {
  return plus(each(f32(first)), f32x4(0, 1, 2, 3))
}
