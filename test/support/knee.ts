import { Compute } from '../../src/core/compute/compute.ts'
import { demoKnee } from '../../src/core/knee/demo.ts'
import { compose, scaling } from '../../src/core/volume/affine.ts'
import { regrid, resampleLinear, resampleNearest } from '../../src/core/volume/resample.ts'
import { readKneeModel } from '../../src/native-worker/knee-model.ts'
import { dice as diceOfVoxels } from './dice.ts'

export const compute = new Compute()
export const model = await readKneeModel()
export const demo = demoKnee(compute, model)

/** The demo knee in sagittal slices 3 mm apart, which is quick to segment. */
const grid = regrid(demo.image, [0.7, 0.7, 3])
export const thickDemo = {
  image: resampleLinear(demo.image, grid),
  labels: { ...demo.labels, ...resampleNearest(demo.labels, grid) },
}

export const moved = (volume, affine) => ({
  ...volume,
  voxelToLps: compose(affine, volume.voxelToLps),
  side: undefined,
})
export const mirrored = (volume) => moved(volume, scaling([-1, 1, 1]))

export const dice = (a, b, label) => diceOfVoxels(a.voxels, b.voxels, label)
