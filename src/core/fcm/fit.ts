import type { Compute } from '../compute/compute.ts'
import { allocateBiasCells, collectCells, gridOfCells } from '../em/bias-cells.ts'
import { buildLattice, sliceCount, STRIP_LENGTH } from '../em/lattice.ts'
import { gather, planeAt, planeSums, scatter, scatterLargest } from '../em/planes.ts'
import { interpolate } from '../filters/interpolate.ts'
import { memberships } from '../kernels/fcm.wasm.ts'
import { transformPoint } from '../volume/affine.ts'
import { indexMap, sampleLinear } from '../volume/resample.ts'
import { indexOfOffset, voxelCount, voxelVolumeMl, withVoxels, type Mask, type Volume } from '../volume/volume.ts'
import { gaussianBetweenCells } from './neighbourhood.ts'

export interface FcmProblem {
  mask: Mask
  image: ArrayLike<number>
  /** Where the class centres start. */
  centres: readonly number[]
  /** The fuzziness, above 1. */
  q: number
  /** The width of the Gaussian neighbourhood w. */
  sigmaMm: number
  maxIterations: number
  onIteration?: (objectives: readonly number[]) => void
}

export interface FcmFit {
  /** In the order that they were given. */
  centres: number[]
  /** J per voxel after each update of memberships, centres and bias in turn: three values an iteration. */
  objectives: number[]
  converged: boolean
  labels(): Volume<Uint8Array>
  membership(k: number): Volume<Float32Array>
  /** sum_j u_jk for each class. */
  totals(): number[]
  /** Its mean in the mask is 1, which makes the solution unique. */
  bias(): Volume<Float32Array>
  biasAt(offset: number): number
}

/** The relative fall of J in an iteration below which it has converged. */
const TOLERANCE = 2e-4
/** The bias is constant within a cell, and cells are this much narrower than w, but no more than about 40 across. */
const CELLS_PER_SIGMA = 2
const MOST_CELLS = 60_000

function sumOf(length: number, term: (cell: number) => number): number {
  let sum = 0
  for (let cell = 0; cell < length; cell++) sum += term(cell)
  return sum
}

/** Fuzzy c-means with a multiplicative bias: J = sum_j sum_k u_jk^q sum_i w_ij (y_j - c_k b_i)^2. */
export function fitFcm(compute: Compute, { mask, q, sigmaMm, ...problem }: FcmProblem): FcmFit {
  const lattice = buildLattice(compute, mask)
  const classCount = problem.centres.length
  const image = gather(compute, lattice, [problem.image])
  const planes = compute.allocate(Float32Array, classCount * lattice.planeLength)
  const finestMm = Math.cbrt((1000 * voxelVolumeMl(mask) * voxelCount(mask)) / MOST_CELLS)
  const cells = allocateBiasCells(compute, lattice, classCount + 1, Math.max(finestMm, sigmaMm / CELLS_PER_SIGMA))
  const cellCount = voxelCount(cells)
  const convolve = gaussianBetweenCells(cells, lattice, sigmaMm)
  const field = compute.allocate(Float32Array, 2 * cellCount)
  const work = compute.allocate(Float32Array, sliceCount(lattice) * (4 + classCount) * STRIP_LENGTH)
  const centres = compute.copy(Float32Array, problem.centres)
  let bias: Float64Array = new Float64Array(cellCount).fill(1)
  for (let cell = 0; cell < cellCount; cell++) field[2 * cell] = 1

  const objectives: number[] = []
  let converged = false
  for (let count = 0; count < problem.maxIterations && !converged; count++) {
    const { planeLength, layout } = lattice
    const { cellsPerSlice, columnCells, rowCells } = cells
    const place = {
      ...layout,
      planeLength,
      cells: cells.cells,
      cellsPerSlice,
      columnCells,
      rowCells,
      slicesPerCell: cells.span[2],
    }
    compute.run(memberships, sliceCount(lattice), { ...place, image, planes, centres, classCount, q, field, work })
    const sums = problem.centres.map((_, k) => collectCells(cells, lattice, k))
    const [squares, voxels] = collectCells(cells, lattice, classCount)

    // w * 1, w * b and w * b^2, inside the mask
    const spread = (power: number): Float64Array => convolve(voxels.map((size, cell) => size * bias[cell] ** power))
    const w1 = spread(0)
    let [wb, wb2] = [spread(1), spread(2)]
    // sum_k c_k u^q y and sum_k c_k^2 u^q
    const weighted = (power: 1 | 2): Float64Array =>
      w1.map((_, cell) => sums.reduce((sum, pair, k) => sum + centres[k] ** power * pair[power - 1][cell], 0))
    const record = (): void => {
      const [linear, quadratic] = [weighted(1), weighted(2)]
      objectives.push(
        sumOf(cellCount, (n) => w1[n] * squares[n] - 2 * wb[n] * linear[n] + wb2[n] * quadratic[n]) / lattice.size,
      )
    }
    record()

    // c_k = sum_j u^q y (w * b) / sum_j u^q (w * b^2)
    for (const [k, [linear, constant]] of sums.entries()) {
      centres[k] = sumOf(cellCount, (n) => linear[n] * wb[n]) / sumOf(cellCount, (n) => constant[n] * wb2[n])
    }
    record()

    // b = w * (y sum_k u^q c_k) / w * (sum_k u^q c_k^2). (s b, c / s) has the same J, so b is scaled to a mean of 1.
    const denominator = convolve(weighted(2))
    bias = convolve(weighted(1)).map((value, cell) => value / denominator[cell] || 1)
    const mean = sumOf(cellCount, (n) => voxels[n] * bias[n]) / sumOf(cellCount, (n) => voxels[n])
    bias = bias.map((value) => value / mean)
    centres.set(centres.map((centre) => centre * mean))
    ;[wb, wb2] = [spread(1), spread(2)]
    record()

    for (let cell = 0; cell < cellCount; cell++) {
      const localMean = wb[cell] / w1[cell] || 1
      field[2 * cell] = localMean
      field[2 * cell + 1] = Math.max(0, wb2[cell] / w1[cell] - localMean ** 2) || 0
    }
    problem.onIteration?.(objectives)
    converged = count > 0 && objectives.at(-4)! - objectives.at(-1)! < TOLERANCE * objectives.at(-1)!
  }

  const biasByCell = withVoxels(gridOfCells(cells, lattice), new Float32Array(bias))
  const toCell = indexMap(mask, biasByCell)
  return {
    centres: [...centres],
    objectives,
    converged,
    labels: () =>
      scatterLargest(
        compute,
        lattice,
        planes,
        problem.centres.map((_, k) => k + 1),
      ),
    membership: (k) => scatter(compute, lattice, planeAt(lattice, planes, k)),
    totals: () => planeSums(compute, lattice, planes),
    bias: () => interpolate(compute, biasByCell, mask, 1),
    biasAt: (offset) => sampleLinear(biasByCell, ...transformPoint(toCell, indexOfOffset(mask, offset)), 1),
  }
}
