import { matrixOf, type Matrix } from '../algebra/cholesky.ts'
import { AXES } from '../volume/vector.ts'
import { spacingMm, strides, type Volume } from '../volume/volume.ts'

/**
 * Kapur's tissue interaction, from the counts n of neighbouring labels 1 to `classCount` in training maps:
 * J_kl = ln(n_kl / sqrt(n_kk n_ll)), which is 0 within a class and the more negative the rarer a boundary is.
 * Only the finest axes count, since labels a thick slice apart say little about what touches what.
 */
export function learnInteraction(maps: Iterable<Volume<Uint8Array>>, classCount: number): Matrix {
  const counts = matrixOf(classCount, () => 1)
  for (const map of maps) {
    const { voxels, dimensions } = map
    const spacing = spacingMm(map)
    for (const axis of AXES.filter((axis) => spacing[axis] < 1.2 * Math.min(...spacing))) {
      const step = strides(map)[axis]
      for (let offset = 0; offset < voxels.length; offset++) {
        const [k, l] = [voxels[offset] - 1, voxels[offset + step] - 1]
        if (!(k >= 0 && l >= 0) || Math.floor(offset / step + 1) % dimensions[axis] === 0) continue
        counts[k][l]++
        counts[l][k]++
      }
    }
  }
  return matrixOf(classCount, (k, l) => Math.log(counts[k][l] / Math.sqrt(counts[k][k] * counts[l][l])))
}
