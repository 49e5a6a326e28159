import type { Compute } from '../../compute/compute.ts'
import { smooth } from '../../filters/gaussian.ts'
import { regrid, resampleLinear } from '../../volume/resample.ts'
import { quantile, sortedSample } from '../../volume/statistics.ts'
import { perAxis, type Vec3 } from '../../volume/vector.ts'
import { spacingMm, voxelCount, withVoxels, type Grid, type Volume } from '../../volume/volume.ts'

const CELL_MM = 3.6
const SAMPLES_PER_CELL = 3

/** The mean of u u' in each cell, for u = g / sqrt(|g|² + e²): which way edges face, whatever their sign or contrast. */
export interface EdgeField extends Grid {
  /** xx, yy, zz, xy, xz, yz, along the grid's axes. */
  tensor: Float32Array[]
}

/** `image` is upright, and smooth enough to be sampled every millimetre. */
export function edgeField(compute: Compute, image: Volume): EdgeField {
  const cells = regrid(image, [CELL_MM, CELL_MM, CELL_MM])
  const fine = resampleLinear(
    image,
    regrid(
      image,
      perAxis((axis) => spacingMm(cells)[axis] / SAMPLES_PER_CELL),
    ),
  )
  const [gx, gy, gz] = gradients(fine)
  const squares = new Float32Array(gx.length)
  for (let at = 0; at < gx.length; at++) squares[at] = gx[at] ** 2 + gy[at] ** 2 + gz[at] ** 2
  // Air may fill most of the scan or none of it, so e is set by the strong edges alone.
  const softness = quantile(sortedSample(squares), 0.93) / 3 + 1e-6

  const [nx, ny, nz] = fine.dimensions
  const [mx, my] = cells.dimensions
  const tensor = Array.from({ length: 6 }, () => new Float32Array(voxelCount(cells)))
  const [xx, yy, zz, xy, xz, yz] = tensor
  for (let k = 0, at = 0; k < nz; k++) {
    for (let j = 0; j < ny; j++) {
      const row = mx * (((j / SAMPLES_PER_CELL) | 0) + my * ((k / SAMPLES_PER_CELL) | 0))
      for (let i = 0; i < nx; i++, at++) {
        const cell = row + ((i / SAMPLES_PER_CELL) | 0)
        const weight = 1 / (SAMPLES_PER_CELL ** 3 * (squares[at] + softness))
        xx[cell] += weight * gx[at] * gx[at]
        yy[cell] += weight * gy[at] * gy[at]
        zz[cell] += weight * gz[at] * gz[at]
        xy[cell] += weight * gx[at] * gy[at]
        xz[cell] += weight * gx[at] * gz[at]
        yz[cell] += weight * gy[at] * gz[at]
      }
    }
  }
  const blurred = tensor.map((part) =>
    compute.scratch(() => smooth(compute, withVoxels(cells, part), 1.7).voxels.slice()),
  )
  return { ...cells, tensor: blurred }
}

function gradients({ dimensions, voxels }: Volume<Float32Array>): Float32Array[] {
  let stride = 1
  return dimensions.map((length) => {
    const gradient = new Float32Array(voxels.length)
    for (let line = 0; line < voxels.length; line += stride * length) {
      for (let at = line + stride; at < line + stride * (length - 1); at++)
        gradient[at] = voxels[at + stride] - voxels[at - stride]
    }
    stride *= length
    return gradient
  })
}

/** In a cell, the edges that face along `direction`, less their share if they faced every way alike. */
export function facing({ tensor: [xx, yy, zz, xy, xz, yz] }: EdgeField, cell: number, direction: Vec3): number {
  const x = direction[0]
  const y = direction[1]
  const z = direction[2]
  const along =
    x * x * xx[cell] +
    y * y * yy[cell] +
    z * z * zz[cell] +
    2 * (x * y * xy[cell] + x * z * xz[cell] + y * z * yz[cell])
  return along - (xx[cell] + yy[cell] + zz[cell]) / 3
}
