/**
 * Applies a matrix along each axis of a 3D array whose first axis runs fastest:
 *   result[p, q, r] = sum_ijk X[p][i] Y[q][j] Z[r][k] values[i, j, k]
 */
export function transformAxes(values: Float64Array, matrices: readonly (readonly Float64Array[])[]): Float64Array {
  return matrices.reduce(transformFirstAxis, values)
}

/** The transformed axis becomes the last, so that three calls restore the order. */
function transformFirstAxis(values: Float64Array, matrix: readonly Float64Array[]): Float64Array {
  const length = matrix[0].length
  const lines = values.length / length
  const result = new Float64Array(lines * matrix.length)
  for (let p = 0; p < matrix.length; p++) {
    const row = matrix[p]
    for (let line = 0; line < lines; line++) {
      let sum = 0
      for (let i = 0; i < length; i++) sum += row[i] * values[line * length + i]
      result[p * lines + line] = sum
    }
  }
  return result
}
