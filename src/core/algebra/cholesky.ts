/** A square matrix as its rows. */
export type Matrix = number[][]

export function matrixOf(size: number, entry: (row: number, column: number) => number): Matrix {
  return Array.from({ length: size }, (_, row) => Array.from({ length: size }, (_, column) => entry(row, column)))
}

/** L with L L' = A, for a symmetric positive definite A. Only A's lower triangle is read. */
export function cholesky(matrix: readonly ArrayLike<number>[]): Float64Array[] {
  const lower = matrix.map((_, row) => new Float64Array(row + 1))
  for (let i = 0; i < lower.length; i++) {
    const row = lower[i]
    for (let j = 0; j <= i; j++) {
      const earlier = lower[j]
      let sum = matrix[i][j]
      for (let k = 0; k < j; k++) sum -= row[k] * earlier[k]
      row[j] = i === j ? Math.sqrt(sum) : sum / earlier[j]
    }
  }
  return lower
}

/** x with L L' x = b. */
export function solveCholesky(lower: Float64Array[], b: ArrayLike<number>): number[] {
  const x = Array.from(b)
  for (let i = 0; i < x.length; i++) {
    for (let k = 0; k < i; k++) x[i] -= lower[i][k] * x[k]
    x[i] /= lower[i][i]
  }
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] /= lower[i][i]
    for (let k = 0; k < i; k++) x[k] -= lower[i][k] * x[i]
  }
  return x
}

export function invertCovariance(covariance: Matrix): { precision: Matrix; logDeterminant: number } {
  const lower = cholesky(covariance)
  return {
    precision: matrixOf(lower.length, (row, column) => Number(row === column)).map((unit) =>
      solveCholesky(lower, unit),
    ),
    logDeterminant: lower.reduce((sum, row, index) => sum + 2 * Math.log(row[index]), 0),
  }
}
