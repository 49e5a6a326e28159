import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { clamp } from '../numbers.ts'
import { determinant, type Affine } from '../volume/affine.ts'
import { crop, padBox } from '../volume/box.ts'
import { perpendicularGrid } from '../volume/covering.ts'
import { maskAbove, maskOfLabels } from '../volume/labels.ts'
import { regrid, resampleNearest } from '../volume/resample.ts'
import { norm, perAxis } from '../volume/vector.ts'
import { checkGrid, gridOf, spacingMm, strides, type Grid, type Mask } from '../volume/volume.ts'
import { marchCubes, type VoxelSurface } from './marching-cubes.ts'
import type { Mesh } from './mesh.ts'
import { smoothMesh } from './smoothing.ts'
import { restoreVolume } from './volume-keeping.ts'

/** The surface of a mask with background all around it, in LPS millimetres, enclosing the volume of its voxels. */
export function surfaceOf(compute: Compute, mask: Mask, smooth = true): VoxelSurface {
  const surface = marchCubes(mask)
  const spacing = spacingMm(mask)
  // A voxel, but only half of a thick slice.
  const reach = perAxis((axis) => (spacing[axis] > 2 * Math.min(...spacing) ? 0.5 : 1))
  if (smooth) smoothMesh(compute, surface, reach)
  restoreVolume(surface, mask.dimensions[0])
  return placeInPatient(surface, mask.voxelToLps)
}

/** The surface that lies at least `marginMm` outside the mask's voxels. */
export function surfaceWithMargin(compute: Compute, mask: Mask, marginMm: number): Mesh {
  // Thick slices are divided, or a margin narrower than a slice would vanish between them.
  const upright = perpendicularGrid(mask)
  const spacing = spacingMm(upright)
  const parts = spacing.map((stepMm) => Math.round(stepMm / Math.min(...spacing)))
  const fine = resampleNearest(
    mask,
    regrid(
      upright,
      perAxis((axis) => spacing[axis] / parts[axis]),
    ),
  )
  const fineMm = spacingMm(fine)
  // Distances run to voxel centres, which lie up to half a diagonal inside the surface.
  const levelMm = marginMm + norm(fineMm) / 2
  const box = padBox({ start: [0, 0, 0], end: fine.dimensions }, (axis) => Math.ceil(levelMm / fineMm[axis]) + 1)
  checkGrid({ ...gridOf(fine), dimensions: perAxis((axis) => box.end[axis] - box.start[axis]) })
  return compute.scratch(() => {
    const distances = distanceMm(compute, crop(fine, box))
    const surface = marchCubes(maskOfLabels(maskAbove(distances, levelMm), [0]))
    slideToLevel(surface, distances, distances.voxels, levelMm)
    return placeInPatient(surface, distances.voxelToLps)
  })
}

/** Moves each vertex along its edge to where the field crosses `level`, but not onto a voxel, where vertices meet. */
function slideToLevel({ positions, inner, outer }: VoxelSurface, grid: Grid, field: Float32Array, level: number): void {
  const steps = strides(grid)
  for (let vertex = 0; vertex < inner.length; vertex++) {
    const share = (level - field[inner[vertex]]) / (field[outer[vertex]] - field[inner[vertex]])
    const step = outer[vertex] - inner[vertex]
    positions[3 * vertex + steps.indexOf(Math.abs(step))] += Math.sign(step) * (clamp(share, 0.02, 0.98) - 0.5)
  }
}

function placeInPatient<Surface extends Mesh>(surface: Surface, voxelToLps: Affine): Surface {
  const { positions, triangles } = surface
  const {
    axes: [a, b, c],
    origin,
  } = voxelToLps
  for (let at = 0; at < positions.length; at += 3) {
    const i = positions[at]
    const j = positions[at + 1]
    const k = positions[at + 2]
    for (let axis = 0; axis < 3; axis++) positions[at + axis] = origin[axis] + i * a[axis] + j * b[axis] + k * c[axis]
  }
  // A left-handed grid mirrors the mesh, which turns it inside out.
  if (determinant(voxelToLps) < 0) triangles.reverse()
  return surface
}
