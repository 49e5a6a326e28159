import { mean, sum } from '../../core/numbers.ts'

/** "mean ± sample standard deviation", with the count where some subjects have no value. */
export function meanAndSpread(all: readonly (number | null | undefined)[], digits: number): string {
  const values = all.filter((value) => typeof value === 'number')
  if (values.length === 0) return '–'
  const centre = mean(values)
  const squares = sum(values.map((value) => (value - centre) ** 2))
  const spread = values.length > 1 ? ` ± ${Math.sqrt(squares / (values.length - 1)).toFixed(digits)}` : ''
  return `${centre.toFixed(digits)}${spread}${values.length < all.length ? ` (n = ${values.length})` : ''}`
}
