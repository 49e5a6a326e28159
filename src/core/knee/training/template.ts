import type { Compute } from '../../compute/compute.ts'
import { marchCubes } from '../../mesh/marching-cubes.ts'
import { clamp } from '../../numbers.ts'
import { transformPoints } from '../../shape/points.ts'
import { compose, invert, scaling, transformPoint } from '../../volume/affine.ts'
import { boundingBox } from '../../volume/box.ts'
import { maskAbove, maskOfLabels } from '../../volume/labels.ts'
import { indexMap, sampleLinear } from '../../volume/resample.ts'
import { perAxis, type Vec3 } from '../../volume/vector.ts'
import { voxelCount, withVoxels, type Volume } from '../../volume/volume.ts'
import { fillHoles, largestComponent } from '../../filters/components.ts'
import { FEMUR, PATELLA, TIBIA, type Side } from '../anatomy.ts'
import type { BoneDistances } from '../fitting/bone-distances.ts'
import { roughAnchor } from '../fitting/fit-labels.ts'
import type { ShapeModel } from '../../shape/shape-model.ts'
import { diffuse } from '../../shape/surface.ts'

/** The model's shafts run this far from the joint, which is past the edge of a knee coil's field of view. */
const SHAFT_MM = 150
const EDGE_MM = [2.5, 2.5, 2]

/** A first shape for each bone, from one knee: its smoothed surface, with the shafts drawn out straight. */
export function templateOf(compute: Compute, distances: BoneDistances, side: Side): ShapeModel[] {
  const anchor = roughAnchor(distances, side)
  return distances.map((field, bone) => {
    const step = EDGE_MM[bone]
    const half: Vec3 = [90, 110, SHAFT_MM + step]
    const dimensions = perAxis((axis) => Math.round((2 * half[axis]) / step) + 1)
    const toModel = scaling(
      [step, step, step],
      perAxis((axis) => -half[axis]),
    )
    const grid = { dimensions, voxelToLps: compose(anchor, toModel) }
    const toField = indexMap(grid, field!)
    const [lowest, highest] = slicesToRepeat(field!, bone)
    const [nx, ny, nz] = dimensions
    const [dx, dy, dz] = toField.axes[0]
    // The outermost voxels stay empty, which closes the surface.
    const voxels = new Uint8Array(voxelCount(grid))
    for (let k = 1; k < nz - 1; k++) {
      for (let j = 1; j < ny - 1; j++) {
        const [x, y, z] = transformPoint(toField, [0, j, k])
        for (let i = 1; i < nx - 1; i++) {
          const distanceMm = sampleLinear(field!, x + i * dx, y + i * dy, clamp(z + i * dz, lowest, highest), 1)
          voxels[i + nx * (j + ny * k)] = Number(distanceMm < 0)
        }
      }
    }
    const { positions, triangles } = marchCubes(fillHoles(largestComponent(withVoxels(grid, voxels))))
    const mean = diffuse(
      compute,
      triangles,
      transformPoints(compose(invert(anchor), grid.voxelToLps), positions),
      4,
    ).slice()
    const shaftEnd = Uint8Array.from({ length: mean.length / 3 }, (_, v) =>
      Number(Math.abs(mean[3 * v + 2]) > SHAFT_MM - 3),
    )
    return { mean, triangles, modes: [], shaftEnd, pivot: pivotOf(mean, bone) }
  })
}

/** The slices that stand for all below and above them: one a little short of where the shaft's label ends. */
function slicesToRepeat(field: Volume<Float32Array>, bone: number): [number, number] {
  const { start, end } = boundingBox(maskOfLabels(maskAbove(field, 0), [0]))!
  return [bone === TIBIA ? start[2] + 5 : -Infinity, bone === FEMUR ? end[2] - 6 : Infinity]
}

/** The knee flexes about an axis through the femoral condyles, and the patella tilts about its own centre. */
function pivotOf(mean: Float32Array, bone: number): Vec3 {
  if (bone !== PATELLA) return [0, 8, 18]
  return perAxis((axis) => mean.reduce((sum, value, i) => (i % 3 === axis ? sum + value : sum), 0) / (mean.length / 3))
}
