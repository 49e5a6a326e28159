import { cholesky, solveCholesky } from '../algebra/cholesky.ts'
import { transformAxes } from '../algebra/tensor.ts'
import type { Compute } from '../compute/compute.ts'
import { applyGain } from '../kernels/bias.wasm.ts'
import { AXES, type Vec3 } from '../volume/vector.ts'
import { spacingMm } from '../volume/volume.ts'
import { biasBasis, type BiasBasis } from './bias-basis.ts'
import { allocateBiasCells, cellCentres, collectCells, type BiasCells } from './bias-cells.ts'
import { sliceCount, type Lattice } from './lattice.ts'

export interface BiasOptions {
  /** The distance over which the field is correlated. */
  scaleMm: number
  /** The expected standard deviation of the log gain. */
  amplitude: number
  /** Tissue varies smoothly too, so residuals count as independent only this far apart. */
  independentMm: number
}

export const DEFAULT_BIAS: BiasOptions = { scaleMm: 70, amplitude: 0.1, independentMm: 15 }

const CELLS_PER_SCALE = 6

const range = (length: number): number[] => Array.from({ length }, (_, index) => index)

/** The log gain b of each channel, under Wells's Gaussian smoothness prior. */
export class BiasField {
  readonly cells: BiasCells
  readonly #compute: Compute
  readonly #lattice: Lattice
  readonly #basis: BiasBasis
  readonly #priorPrecision: number
  /** Per axis: each wave at the cells' centres; the same transposed; and each product of two waves. */
  readonly #waves: Float64Array[][]
  readonly #wavesByCell: Float64Array[][]
  readonly #products: Float64Array[][]
  /** Per channel, a coefficient for every product of waves, with the first axis running fastest. */
  readonly #coefficients: Float64Array[]

  constructor(
    compute: Compute,
    lattice: Lattice,
    channelCount: number,
    { scaleMm, amplitude, independentMm }: BiasOptions,
  ) {
    this.#compute = compute
    this.#lattice = lattice
    this.cells = allocateBiasCells(compute, lattice, channelCount, scaleMm / CELLS_PER_SCALE)
    const basis = (this.#basis = biasBasis(lattice.grid, scaleMm))
    const centres = cellCentres(this.cells, lattice)
    this.#waves = AXES.map((axis) =>
      range(basis.counts[axis]).map((n) => Float64Array.from(centres[axis], (index) => basis.wave(axis, n, index))),
    )
    this.#wavesByCell = this.#waves.map((waves, axis) =>
      centres[axis].map((_, cell) => Float64Array.from(waves, (wave) => wave[cell])),
    )
    this.#products = this.#waves.map((waves) =>
      waves.flatMap((a) => waves.map((b) => a.map((value, cell) => value * b[cell]))),
    )
    this.#coefficients = range(channelCount).map(
      () => new Float64Array(basis.counts[0] * basis.counts[1] * basis.counts[2]),
    )
    const voxelsPerSample = spacingMm(lattice.grid).reduce(
      (product, stepMm, axis) => product * Math.min(lattice.grid.dimensions[axis], Math.max(1, independentMm / stepMm)),
      1,
    )
    this.#priorPrecision = voxelsPerSample / amplitude ** 2
  }

  /**
   * Wells's M-step, b = (P + Psi^-1)^-1 (R + P b), of which F(R) / F(P) is the approximation; solved here in the basis
   * of the prior Psi. The weighted mean is taken out, which keeps b centred.
   */
  update(channel: number): void {
    const [residual, precision] = collectCells(this.cells, this.#lattice, channel)
    const coefficients = this.#coefficients[channel]
    const before = transformAxes(coefficients, this.#wavesByCell)
    let [totalPrecision, totalTarget] = [0, 0]
    for (let cell = 0; cell < before.length; cell++) {
      residual[cell] += precision[cell] * before[cell]
      totalTarget += residual[cell]
      totalPrecision += precision[cell]
    }
    if (!(totalPrecision > 0)) return
    for (let cell = 0; cell < before.length; cell++) residual[cell] -= (precision[cell] * totalTarget) / totalPrecision

    const {
      terms,
      counts: [cx, cy, cz],
    } = this.#basis
    const indexOf = ([p, q, r]: Vec3): number => p + cx * (q + cy * r)
    const products = transformAxes(precision, this.#products)
    const pairIndex = terms.map(([p, q, r]) => p + cx * cx * (q + cy * cy * r))
    const system = terms.map(([p, q, r], row) => {
      const first = p * cx + cx * cx * (q * cy + cy * cy * r * cz)
      const entries = new Float64Array(row + 1)
      for (let column = 0; column <= row; column++) entries[column] = products[first + pairIndex[column]]
      entries[row] += this.#priorPrecision
      return entries
    })
    const projected = transformAxes(residual, this.#waves)
    const solution = solveCholesky(
      cholesky(system),
      terms.map((term) => projected[indexOf(term)]),
    )
    terms.forEach((term, index) => (coefficients[indexOf(term)] = solution[index]))
  }

  /** target = source exp(sign b), on planes of the lattice. */
  apply(channel: number, sign: 1 | -1, source: Float32Array, target: Float32Array): void {
    const compute = this.#compute
    const lattice = this.#lattice
    const {
      wave,
      counts: [xCount, yCount, zCount],
    } = this.#basis
    const rowLanes = 4 * lattice.columnCount
    const slices = sliceCount(lattice)
    compute.scratch(() => {
      const coefficients = compute.allocate(Float32Array, slices * xCount * yCount)
      for (let k = 0; k < slices; k++) {
        for (let r = 0; r < zCount; r++) {
          const weight = sign * wave(2, r, k)
          for (let n = 0; n < xCount * yCount; n++)
            coefficients[k * xCount * yCount + n] += weight * this.#coefficients[channel][r * xCount * yCount + n]
        }
      }
      compute.run(applyGain, slices, {
        ...lattice.layout,
        source,
        target,
        coefficients,
        xCount,
        yCount,
        rowLanes,
        xWaves: compute.copy(
          Float32Array,
          range(xCount * rowLanes).map((n) => wave(0, Math.floor(n / rowLanes), (n % rowLanes) - 1)),
        ),
        yWaves: compute.copy(
          Float32Array,
          range(yCount * lattice.layout.ny).map((n) => wave(1, n % yCount, Math.floor(n / yCount))),
        ),
        work: compute.allocate(Float32Array, slices * (xCount + 16)),
      })
    })
  }
}
