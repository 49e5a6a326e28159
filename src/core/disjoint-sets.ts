// Union-find, in which `parents` leads from each item to an earlier one of its set, and from the first to itself.

/** 0, 1, 2 and so on: as parents, each item alone in its set. */
export function countingUp(length: number): Uint32Array {
  const numbers = new Uint32Array(length)
  for (let n = 0; n < length; n++) numbers[n] = n
  return numbers
}

/** The first item of the set. It halves the path on its way. */
export function rootOf(parents: Uint32Array, item: number): number {
  while (parents[item] !== item) item = parents[item] = parents[parents[item]]
  return item
}
