import { transformAxes } from '../algebra/tensor.ts'
import { cellCentres, type BiasCells } from '../em/bias-cells.ts'
import type { Lattice } from '../em/lattice.ts'
import { sum } from '../numbers.ts'
import { spacingMm } from '../volume/volume.ts'

/** Convolution with the Gaussian w between cells. It is symmetric, which the descent of the objective depends on. */
export function gaussianBetweenCells(
  cells: BiasCells,
  lattice: Lattice,
  sigmaMm: number,
): (values: Float64Array) => Float64Array {
  const spacing = spacingMm(lattice.grid)
  const matrices = cellCentres(cells, lattice).map((centres, axis) => {
    const rows = centres.map((from) =>
      Float64Array.from(centres, (to) => Math.exp(-0.5 * (((from - to) * spacing[axis]) / sigmaMm) ** 2)),
    )
    // So that w sums to 1 over the voxels around the middle.
    const voxelsPerCell = Math.min(cells.span[axis], lattice.grid.dimensions[axis])
    const total = sum(rows[rows.length >> 1]) * voxelsPerCell
    return rows.map((row) => row.map((weight) => weight / total))
  })
  return (values) => transformAxes(values, matrices)
}
