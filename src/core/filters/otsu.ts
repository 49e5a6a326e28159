import { clamp } from '../numbers.ts'
import { quantile } from '../volume/statistics.ts'

const STEPS = 128

/** The two thresholds that split ascending values into three classes with the most variance between them (Otsu). */
export function otsuThresholds(sorted: Float32Array): [number, number] {
  const [low, high] = [quantile(sorted, 0.001), quantile(sorted, 0.995)]
  const edge = (step: number): number => low + ((high - low) * step) / STEPS
  const [counts, sums] = [[0], [0]]
  for (let step = 1, n = 0, sum = 0; step <= STEPS; step++) {
    for (; n < sorted.length && (step === STEPS || sorted[n] < edge(step)); n++) sum += clamp(sorted[n], low, high)
    counts.push(n)
    sums.push(sum)
  }
  const merit = (from: number, to: number): number => (sums[to] - sums[from]) ** 2 / (counts[to] - counts[from]) || 0
  let best = { merit: -1, first: 0, second: 0 }
  for (let first = 1; first < STEPS; first++) {
    for (let second = first + 1; second < STEPS; second++) {
      const total = merit(0, first) + merit(first, second) + merit(second, STEPS)
      if (total > best.merit) best = { merit: total, first, second }
    }
  }
  return [edge(best.first), edge(best.second)]
}
