// Arithmetic on four floats at once.

export const LN_2: f32 = 0.69314718
export const LOG2_E: f32 = 1.44269504

export function sumOfLanes(v: v128): f64 {
  return (
    f64(f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1)) + f64(f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3))
  )
}

/** a + b c */
export function addProduct(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(a, f32x4.mul(b, c))
}

/** 2^x to a relative 4e-6, for x below 127. It stops at 2^-40, so that products never become slow subnormal numbers. */
export function exp2Lanes(x: v128): v128 {
  x = f32x4.pmax(x, f32x4.splat(-40))
  // Adding 1.5 * 2^23 rounds x to a whole number, and leaves that in the low bits.
  const shifted = f32x4.add(x, f32x4.splat(12582912))
  const rest = f32x4.sub(x, f32x4.sub(shifted, f32x4.splat(12582912)))
  let power = addProduct(f32x4.splat(0.05592197), rest, f32x4.splat(0.009666368))
  power = addProduct(f32x4.splat(0.24022349), rest, power)
  power = addProduct(f32x4.splat(0.69312103), rest, power)
  power = addProduct(f32x4.splat(1), rest, power)
  return i32x4.add(power, i32x4.shl(shifted, 23))
}

/** log2 x to 1e-6, for positive x: x = 2^e m with m near 1, and ln m = 2 artanh((m - 1) / (m + 1)). */
export function log2Lanes(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(0.70710678)), 23)
  const m = i32x4.sub(x, i32x4.shl(exponent, 23))
  const s = f32x4.div(f32x4.sub(m, f32x4.splat(1)), f32x4.add(m, f32x4.splat(1)))
  const square = f32x4.mul(s, s)
  const series = addProduct(
    f32x4.splat(2.88539008),
    square,
    addProduct(f32x4.splat(0.96179669), square, f32x4.splat(0.58925)),
  )
  return addProduct(f32x4.convert_i32x4_s(exponent), s, series)
}
