/** Times consecutive steps: `lap(name)` ends one. */
export function stopwatch(): { timingsMs: Record<string, number>; lap(name: string): void } {
  const timingsMs: Record<string, number> = {}
  let last = performance.now()
  return {
    timingsMs,
    lap(name) {
      timingsMs[name] = Math.round(performance.now() - last)
      last = performance.now()
    },
  }
}
