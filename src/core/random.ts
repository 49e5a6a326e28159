/** Uniform numbers in [0, 1). */
export type Random = () => number

/** A Weyl sequence through an integer hash: the same seed gives the same numbers on every machine. */
export function seededRandom(seed: number): Random {
  let state = hash(seed)
  return () => hash((state = (state + 0x9e3779b9) | 0)) / 2 ** 32
}

function hash(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35)
  return (value ^ (value >>> 16)) >>> 0
}

/** A standard normal number, by Box and Muller's transform. */
export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
}
