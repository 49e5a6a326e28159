// Addresses of typed arrays. The build gives each alias its array type in the kernel's TypeScript signature.
export type Bytes = usize
export type Shorts = usize
export type Ints = usize
export type Floats = usize
export type Doubles = usize

export function floatAt(array: Floats, index: i32): f32 {
  return load<f32>(array + ((index as usize) << 2))
}

export function setFloat(array: Floats, index: i32, value: f32): void {
  store<f32>(array + ((index as usize) << 2), value)
}

export function intAt(array: Ints, index: i32): i32 {
  return load<i32>(array + ((index as usize) << 2))
}

export function setInt(array: Ints, index: i32, value: i32): void {
  store<i32>(array + ((index as usize) << 2), value)
}

/** Four neighbouring floats. */
export function vectorAt(array: Floats, index: i32): v128 {
  return v128.load(array + ((index as usize) << 2))
}

export function setVector(array: Floats, index: i32, value: v128): void {
  v128.store(array + ((index as usize) << 2), value)
}

/** `setVector` where only `count` floats may be written. */
export function setLanes(array: Floats, index: i32, value: v128, count: i32): void {
  if (count >= 4) return setVector(array, index, value)
  setFloat(array, index, f32x4.extract_lane(value, 0))
  if (count > 1) setFloat(array, index + 1, f32x4.extract_lane(value, 1))
  if (count > 2) setFloat(array, index + 2, f32x4.extract_lane(value, 2))
}

/** One float in all four lanes. */
export function splatAt(array: Floats, index: i32): v128 {
  return v128.load32_splat(array + ((index as usize) << 2))
}
