import { clamp } from '../numbers.ts'
import { invert } from '../volume/affine.ts'
import type { Mask } from '../volume/volume.ts'
import { transformPoints } from './points.ts'
import type { Surface } from './surface.ts'

/** Keeps rows from passing exactly through a vertex or an edge, where they would be counted twice. */
const NUDGE = [0.000137, 0.000271]

/** Writes `value` into the voxels whose centres a closed surface winds around. */
export function fillSurface({ points, triangles }: Surface, target: Mask, value: number): void {
  const [nx, ny, nz] = target.dimensions
  const at = transformPoints(invert(target.voxelToLps), points)
  // Per row, the first voxel past each crossing, doubled, plus 1 where the triangle faces along the row.
  const crossings = new Map<number, number[]>()
  for (let t = 0; t < triangles.length; t += 3) {
    const [a, b, c] = [3 * triangles[t], 3 * triangles[t + 1], 3 * triangles[t + 2]]
    const lastJ = Math.min(ny - 1, Math.max(at[a + 1], at[b + 1], at[c + 1]))
    const lastK = Math.min(nz - 1, Math.max(at[a + 2], at[b + 2], at[c + 2]))
    const firstJ = Math.max(0, Math.floor(Math.min(at[a + 1], at[b + 1], at[c + 1])))
    for (let k = Math.max(0, Math.floor(Math.min(at[a + 2], at[b + 2], at[c + 2]))); k <= lastK; k++) {
      for (let j = firstJ; j <= lastJ; j++) {
        const y = j + NUDGE[0]
        const z = k + NUDGE[1]
        const u = (at[b + 1] - y) * (at[c + 2] - z) - (at[b + 2] - z) * (at[c + 1] - y)
        const v = (at[c + 1] - y) * (at[a + 2] - z) - (at[c + 2] - z) * (at[a + 1] - y)
        const w = (at[a + 1] - y) * (at[b + 2] - z) - (at[a + 2] - z) * (at[b + 1] - y)
        if (!(u * v > 0 && u * w > 0)) continue
        const first = clamp(Math.ceil((u * at[a] + v * at[b] + w * at[c]) / (u + v + w)), 0, nx)
        const row = crossings.get(j + ny * k) ?? []
        if (row.push(2 * first + Number(u > 0)) === 1) crossings.set(j + ny * k, row)
      }
    }
  }
  for (const [row, list] of crossings) {
    list.sort((a, b) => a - b)
    for (let n = 0, winding = 0; n < list.length - 1; n++) {
      winding += list[n] & 1 ? 1 : -1
      if (winding !== 0) target.voxels.fill(value, row * nx + (list[n] >> 1), row * nx + (list[n + 1] >> 1))
    }
  }
}
