// Between masks and floats, a slice at a time.
import { Bytes, Floats, floatAt, setFloat } from './include/memory.as'

export function fromMask(block: i32, mask: Bytes, values: Floats, inside: f32, outside: f32, sliceLength: i32): void {
  for (let at = block * sliceLength; at < (block + 1) * sliceLength; at++)
    setFloat(values, at, select(inside, outside, load<u8>(mask + at)))
}

/** `above` where a value exceeds the threshold, and the other of 0 and 1 elsewhere. */
export function toMask(block: i32, values: Floats, mask: Bytes, threshold: f32, above: i32, sliceLength: i32): void {
  for (let at = block * sliceLength; at < (block + 1) * sliceLength; at++)
    store<u8>(mask + at, i32(floatAt(values, at) > threshold) ^ above ^ 1)
}
