import { ramp } from '../../numbers.ts'
import { normal, seededRandom } from '../../random.ts'
import { scaling, transformPoint } from '../../volume/affine.ts'
import { sampleLinear } from '../../volume/resample.ts'
import { dot, norm, normalise, perAxis, scale, type Vec3 } from '../../volume/vector.ts'
import { indexOfOffset, voxelCount, withVoxels, type Volume } from '../../volume/volume.ts'

export const MATERIALS = ['air', 'csf', 'grey', 'white', 'lesion', 'bone', 'muscle', 'fat'] as const
export const [AIR, FLUID, CORTEX, FIBRES, LESION, BONE, MUSCLE, FAT] = MATERIALS.keys()

/** Centre and half-axes in LPS millimetres. Those off the midline stand for a left and a right one. */
type Ellipsoid = readonly [number, number, number, number, number, number]

const CEREBRUM: Ellipsoid[] = [
  [0, 0, 10, 66, 84, 54],
  [40, 2, -22, 23, 46, 22],
]
const CEREBELLUM: Ellipsoid[] = [[20, 44, -44, 29, 28, 20]]
const STEM: Ellipsoid[] = [[0, 12, -45, 12, 12, 42]]
const VENTRICLES: Ellipsoid[] = [
  [8, -22, 6, 7, 14, 8],
  [10, 0, 13, 8, 22, 5.5],
  [22, 24, 6, 7, 14, 9],
  [0, -4, -6, 2.5, 15, 11],
]
const NUCLEI: Ellipsoid[] = [
  [9, 5, -2, 7, 13, 8],
  [26, -16, -6, 5, 14, 9],
  [16, -22, 3, 4, 8, 8],
]
/** The Sylvian fissure, and the cisterns around the midbrain. */
const CISTERNS: Ellipsoid[] = [
  [41, -8, -5, 1.6, 24, 14],
  [0, 24, -10, 16, 10, 9],
  [0, -10, -27, 20, 16, 9],
]
const FACE_AND_NECK: Ellipsoid[] = [
  [0, 18, -90, 52, 55, 80],
  [0, -42, -55, 52, 46, 48],
]
const LESIONS: Ellipsoid[] = [
  [25, -24, 20, 5, 6, 4],
  [-24, 14, 24, 6, 8, 5],
  [-22, -36, 14, 4, 4, 4],
  [30, 34, 16, 4, 6, 5],
]
const CORTEX_MM = 2.8
const SULCUS_DEPTH_MM = 19
const FOLD_WAVELENGTH_MM = 24
const FOLD_STEP_MM = 2.5
const FOLD_REACH_MM = 100

/** About the distance to the nearest of the shapes, negative inside. */
function distanceTo(shapes: readonly Ellipsoid[], x: number, y: number, z: number): number {
  let least = Infinity
  for (const shape of shapes) {
    const u = (x - shape[0]) / shape[3]
    const v = (y - shape[1]) / shape[4]
    const w = (z - shape[2]) / shape[5]
    const radius = Math.sqrt(u * u + v * v + w * w) + 1e-9
    least = Math.min(
      least,
      (radius * (radius - 1)) / (Math.sqrt((u / shape[3]) ** 2 + (v / shape[4]) ** 2 + (w / shape[5]) ** 2) + 1e-9),
    )
  }
  return least
}

/** A sum of waves over the direction from the centre. Sulci run where it is zero, and its size is about the distance to one. */
function foldField(): Volume<Float32Array> {
  const random = seededRandom(7)
  const waveNumber = (2 * Math.PI) / FOLD_WAVELENGTH_MM
  const waves = Array.from({ length: 24 }, () => ({
    vector: scale(normalise(perAxis(() => normal(random))), waveNumber),
    phase: 7 * random(),
  }))
  const length = (2 * FOLD_REACH_MM) / FOLD_STEP_MM + 1
  const grid = {
    dimensions: perAxis(() => length),
    voxelToLps: scaling(
      perAxis(() => FOLD_STEP_MM),
      perAxis(() => -FOLD_REACH_MM),
    ),
  }
  const voxels = new Float32Array(voxelCount(grid)).map((_, offset) => {
    const point = transformPoint(grid.voxelToLps, indexOfOffset(grid, offset))
    const onSurface = scale(point, (35 + norm(point) / 2) / (norm(point) + 1))
    return (
      waves.reduce((sum, { vector, phase }) => sum + Math.sin(dot(vector, onSurface) + phase), 0) / (2 * waveNumber)
    )
  })
  return withVoxels(grid, voxels)
}

/** A function that fills in how much of each material lies in a voxel `blurMm` wide at a point of an imaginary head. */
export function headAnatomy(blurMm: number): (point: Vec3, shares: Float64Array) => void {
  const folds = foldField()
  const onFolds = (mm: number): number => (mm + FOLD_REACH_MM) / FOLD_STEP_MM
  return ([left, y, z], shares) => {
    const paint = (material: number, distanceMm: number): void => {
      const cover = 1 - ramp(distanceMm, -blurMm / 2, blurMm / 2)
      if (cover === 0) return
      for (let n = 0; n < shares.length; n++) shares[n] *= 1 - cover
      shares[material] += cover
    }
    const x = Math.abs(left)
    const cerebrum = distanceTo(CEREBRUM, x, y, z)
    const cerebellum = distanceTo(CEREBELLUM, x, y, z)
    const stem = distanceTo(STEM, x, y, z)
    const brain = Math.min(cerebrum, cerebellum, stem)
    const skin = Math.min(brain - 15, distanceTo(FACE_AND_NECK, x, y, z))
    shares.fill(0)[AIR] = 1
    paint(FAT, skin)
    paint(MUSCLE, skin + 4)
    paint(BONE, brain - 8.5)
    paint(FLUID, brain - 3)
    if (brain > blurMm) return

    const signedFold = sampleLinear(folds, onFolds(left), onFolds(y), onFolds(z), 0)
    const fold = Math.abs(signedFold)
    paint(CORTEX, cerebellum)
    paint(FIBRES, cerebellum + 5 + 1.5 * fold)
    const sulcus = Math.hypot(fold, Math.max(0, -cerebrum - SULCUS_DEPTH_MM)) - 0.6 - 1.8 * ramp(cerebrum, -4, 0) ** 2
    const fissure =
      Math.hypot(
        left + 3 * Math.sin(y / 8 + z / 11) + 0.5 * signedFold,
        Math.max(0, 1 - Math.hypot((y + 8) / 38, (z + 2) / 26)) * 30,
      ) - 1
    const pia = Math.max(cerebrum, -sulcus, -fissure, -distanceTo(CISTERNS, x, y, z))
    paint(FLUID, cerebrum - 1)
    paint(CORTEX, pia)
    paint(FIBRES, Math.min(pia + CORTEX_MM, Math.max(stem, z + 12)))
    paint(CORTEX, distanceTo(NUCLEI, x, y, z))
    paint(LESION, distanceTo(LESIONS, left, y, z))
    paint(FLUID, distanceTo(VENTRICLES, x, y, z))
  }
}
