export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value))
}

/** 0 up to `low`, 1 from `high` on, and linear between. */
export function ramp(value: number, low: number, high: number): number {
  return clamp((value - low) / (high - low), 0, 1)
}

export function sum(values: ArrayLike<number>): number {
  let total = 0
  for (let at = 0; at < values.length; at++) total += values[at]
  return total
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length
}

/** The first, if several are equal. */
export function indexOfLargest(values: ArrayLike<number>): number {
  let best = 0
  for (let at = 1; at < values.length; at++) if (values[at] > values[best]) best = at
  return best
}

/** The nth of a sequence that fills [0, 1) evenly and, being of the golden ratio, never locks on to a row's length. */
export function goldenFraction(n: number): number {
  const turns = n * 0.6180339887
  return turns - Math.floor(turns)
}
