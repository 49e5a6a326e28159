import { Bytes, Floats, setLanes, vectorAt } from './include/memory.as'

/** In slice `block`, z / sqrt(1 + |z| / knee) for z = (value - centre) / unit; 0 where that is no number, or outside the mask. */
export function standardise(
  block: i32,
  values: Floats,
  mask: Bytes,
  everywhere: i32,
  centre: f32,
  unit: f32,
  knee: f32,
  sliceLength: i32,
): void {
  for (let at = block * sliceLength, end = at + sliceLength; at < end; at += 4) {
    const z = f32x4.div(f32x4.sub(vectorAt(values, at), f32x4.splat(centre)), f32x4.splat(unit))
    const bent = f32x4.div(z, f32x4.sqrt(f32x4.add(f32x4.splat(1), f32x4.div(f32x4.abs(z), f32x4.splat(knee)))))
    const inside = v128.or(i32x4.extend_low_i16x8_u(v128.load8x8_u(mask + at)), i32x4.splat(everywhere))
    setLanes(values, at, v128.and(bent, v128.and(f32x4.eq(bent, bent), i32x4.ne(inside, i32x4.splat(0)))), end - at)
  }
}
