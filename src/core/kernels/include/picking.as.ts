/** True for about one n in `every`, evenly scattered: 2654435769 / 2^32 is the golden ratio's fraction. */
export function isPicked(n: i32, every: f64): bool {
  return f64(u32(n) * 2654435769) * every < 4294967296
}
