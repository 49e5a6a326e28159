/** "mean ± sample standard deviation", with the count where some subjects have no value. */
export function meanAndSpread(all: readonly (number | null | undefined)[], digits: number): string {
  const values = all.filter((value) => typeof value === 'number')
  if (values.length === 0) return '–'
  const mean = values.reduce((sum, value) => sum + value) / values.length
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0)
  const spread = values.length > 1 ? ` ± ${Math.sqrt(squares / (values.length - 1)).toFixed(digits)}` : ''
  return `${mean.toFixed(digits)}${spread}${values.length < all.length ? ` (n = ${values.length})` : ''}`
}
