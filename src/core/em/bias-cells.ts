import { invertCovariance } from '../algebra/cholesky.ts'
import type { Compute } from '../compute/compute.ts'
import { compose, scaling } from '../volume/affine.ts'
import { AXES, perAxis, type Vec3 } from '../volume/vector.ts'
import { spacingMm, voxelCount, type Grid } from '../volume/volume.ts'
import type { TissueClass } from './classes.ts'
import { sliceCount, type Lattice } from './lattice.ts'

/** A coarse grid on which a kernel adds up two sums for the bias field. Each slice has its own cells, so that threads do not meet. */
export interface BiasCells {
  /** Pairs of sums, by slice, then channel, then cell. */
  cells: Float32Array
  cellsPerSlice: number
  /** The cell of a group is columnCells[column] + rowCells[row]. */
  columnCells: Int32Array
  rowCells: Int32Array
  dimensions: Vec3
  /** The voxels that a cell spans along each axis. */
  span: Vec3
}

export function allocateBiasCells(compute: Compute, lattice: Lattice, channelCount: number, cellMm: number): BiasCells {
  const spacing = spacingMm(lattice.grid)
  const unit = [4, 1, 1]
  const span = perAxis((axis) => unit[axis] * Math.max(1, Math.round(cellMm / spacing[axis] / unit[axis])))
  const [, ny, nz] = lattice.grid.dimensions
  const extent = [4 * lattice.columnCount, ny, nz]
  const dimensions = perAxis((axis) => Math.ceil(extent[axis] / span[axis]))
  const cellsPerSlice = dimensions[0] * dimensions[1]
  const table = (length: number, entry: (index: number) => number): Int32Array =>
    compute.copy(
      Int32Array,
      Array.from({ length }, (_, index) => entry(index)),
    )
  return {
    cells: compute.allocate(Float32Array, 2 * nz * channelCount * cellsPerSlice),
    cellsPerSlice,
    columnCells: table(lattice.columnCount, (column) => Math.floor((4 * column) / span[0])),
    rowCells: table(ny, (row) => Math.floor(row / span[1]) * dimensions[0]),
    dimensions,
    span,
  }
}

export function noBiasCells(compute: Compute): Pick<BiasCells, 'cells' | 'cellsPerSlice' | 'columnCells' | 'rowCells'> {
  const none = compute.allocate(Int32Array, 0)
  return { cells: compute.allocate(Float32Array, 0), cellsPerSlice: 0, columnCells: none, rowCells: none }
}

/** The voxel index of each cell's middle, along each axis. */
export function cellCentres({ dimensions, span }: BiasCells, { grid }: Lattice): number[][] {
  return AXES.map((axis) =>
    Array.from({ length: dimensions[axis] }, (_, cell) => {
      const first = cell * span[axis] - Number(axis === 0)
      return (Math.max(first, 0) + Math.min(first + span[axis], grid.dimensions[axis]) - 1) / 2
    }),
  )
}

/** One channel's two sums on the coarse grid, with the slices added in order. */
export function collectCells(
  { cells, cellsPerSlice, dimensions, span }: BiasCells,
  lattice: Lattice,
  channel: number,
): [Float64Array, Float64Array] {
  const [first, second] = [0, 1].map(() => new Float64Array(voxelCount({ dimensions })))
  const slices = sliceCount(lattice)
  for (let slice = 0; slice < slices; slice++) {
    const from = (slice * cells.length) / slices + 2 * channel * cellsPerSlice
    const to = Math.floor(slice / span[2]) * cellsPerSlice
    for (let cell = 0; cell < cellsPerSlice; cell++) {
      first[to + cell] += cells[from + 2 * cell]
      second[to + cell] += cells[from + 2 * cell + 1]
    }
  }
  return [first, second]
}

/**
 * Wells's residual and precision for a small change in the log gain of channel a, written for linear intensities:
 *   R = sum_k W_k mu_ka [Sigma_k^-1 (x - mu_k)]_a      P = sum_k W_k mu_ka^2 [Sigma_k^-1]_aa
 * Per channel and class: the term of P, then those of R for 1 and for each x_b.
 */
export function biasTerms(classes: readonly TissueClass[]): number[] {
  const precisions = classes.map(({ covariance }) => invertCovariance(covariance).precision)
  return classes[0].mean.flatMap((_, a) =>
    classes.flatMap(({ mean }, k) => {
      const slopes = precisions[k][a].map((value) => value * mean[a])
      return [slopes[a] * mean[a], -slopes.reduce((sum, slope, b) => sum + slope * mean[b], 0), ...slopes]
    }),
  )
}

/** The cells as a grid in the patient. */
export function gridOfCells({ dimensions, span }: BiasCells, { grid }: Lattice): Grid {
  const firstCentre = perAxis((axis) => (Math.min(span[axis], grid.dimensions[axis] + 1) - 1) / 2 - Number(axis === 0))
  return { dimensions, voxelToLps: compose(grid.voxelToLps, scaling(span, firstCentre)) }
}
