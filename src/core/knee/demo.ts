import type { Compute } from '../compute/compute.ts'
import { distanceMm } from '../filters/distance.ts'
import { smooth } from '../filters/gaussian.ts'
import { normal, seededRandom, type Random } from '../random.ts'
import { pointAt } from '../shape/points.ts'
import { fillSurfaces } from '../shape/rasterise.ts'
import { placeSurface, restingFit } from '../shape/shape-model.ts'
import { diffuse, orientedSurface } from '../shape/surface.ts'
import { IDENTITY } from '../volume/affine.ts'
import { KNEE_LABELS } from '../volume/label-tables.ts'
import { maskOfLabels, type LabelMap } from '../volume/labels.ts'
import { regrid, resampleLinear } from '../volume/resample.ts'
import { distance, type Vec3 } from '../volume/vector.ts'
import { voxelCount, withVoxels, type Grid, type Mask, type Volume } from '../volume/volume.ts'
import { BONES, FEMUR } from './anatomy.ts'
import type { KneeModel } from './model.ts'

const [PIXEL_MM, SLICE_MM] = [0.55, 1]
/** Sagittal slices: rows run backwards, columns down, and slices to the left. */
const GRID: Grid = {
  dimensions: [248, 256, 120],
  voxelToLps: {
    axes: [
      [0, PIXEL_MM, 0],
      [0, 0, -PIXEL_MM],
      [SLICE_MM, 0, 0],
    ],
    origin: [-60, -70, 72],
  },
}
/** A defect of full thickness on the medial femoral condyle. */
const DEFECT = { centre: [21, 3, 1] as Vec3, radiusMm: 7 }
const SIGNAL = { marrow: 48, cortex: 18, ligament: 38, fat: 74, muscle: 128, cartilage: 175, fluid: 300 }
const NOISE = 9

/** A right knee drawn from the model, as a fat-suppressed 3D scan with its true labels. It shows no person. */
export function demoKnee(compute: Compute, model: KneeModel): { image: Volume<Int16Array>; labels: LabelMap } {
  const random = seededRandom(3)
  const labels = drawLabels(compute, model, random)
  const image = compute.scratch(() => {
    const { voxels } = smooth(compute, paintTissues(compute, labels, random), 0.35)
    const scanned = new Int16Array(voxels.length)
    for (let at = 0; at < voxels.length; at++) scanned[at] = Math.abs(voxels[at] + NOISE * normal(random))
    return withVoxels(GRID, scanned)
  })
  return { image, labels: { ...labels, labels: KNEE_LABELS, side: 'right' } }
}

function drawLabels(compute: Compute, { bones }: KneeModel, random: Random): Mask {
  const labels = withVoxels(GRID, compute.allocate(Uint8Array, voxelCount(GRID)))
  const surfaces = bones.map((shape) =>
    placeSurface(compute, shape, { ...restingFit(IDENTITY), weights: shape.modes.map(() => 0.6 * normal(random)) }),
  )
  const cartilages = surfaces.map(({ points, normals, triangles }, bone) => {
    const { cartilageFrequency, cartilageMm } = bones[bone]
    const covered = cartilageMm.map((mm, v) => {
      const worn = bone === FEMUR && distance(pointAt(points, v), DEFECT.centre) < DEFECT.radiusMm
      return cartilageFrequency[v] > 0.45 && !worn ? 1.05 * mm : -0.6
    })
    const thicknessMm = diffuse(compute, triangles, covered, 1)
    const outer = points.map((value, i) => value + normals[i] * thicknessMm[Math.floor(i / 3)])
    return { surface: orientedSurface(outer, triangles), value: BONES[bone].cartilage }
  })
  fillSurfaces(
    compute,
    [...cartilages, ...surfaces.map((surface, bone) => ({ surface, value: BONES[bone].label }))],
    labels,
  )
  return withVoxels(GRID, labels.voxels.slice())
}

function paintTissues(compute: Compute, labels: Mask, random: Random): Volume<Float32Array> {
  const blobs = (...sizeMm: Vec3): Float32Array => {
    const coarse = regrid(GRID, sizeMm)
    return resampleLinear(
      withVoxels(
        coarse,
        Float32Array.from({ length: voxelCount(coarse) }, () => normal(random)),
      ),
      GRID,
    ).voxels
  }
  const [toBone, toCartilage] = [
    [1, 3, 5],
    [2, 4, 6],
  ].map((values) => distanceMm(compute, maskOfLabels(labels, values)).voxels)
  const [bundles, grain] = [blobs(11, 60, 11), blobs(1.5, 3, 2)]
  const [nx, ny] = GRID.dimensions
  const [x0, y0, z0] = GRID.voxelToLps.origin
  const signal = new Float32Array(voxelCount(GRID))
  for (let at = 0; at < signal.length; at++) {
    const x = x0 + SLICE_MM * Math.floor(at / (nx * ny))
    const y = y0 + PIXEL_MM * (at % nx)
    const z = z0 - PIXEL_MM * (Math.floor(at / nx) % ny)
    const label = labels.voxels[at]
    // The leg is an elliptic cylinder that bulges forwards over the patella; this is 1 at the skin.
    const front = y < 3 ? 54 + 14 * Math.exp(-(((z - 32) / 45) ** 2)) : 58
    const radius = Math.sqrt((x / 56) ** 2 + ((y - 3) / front) ** 2)
    // A meniscus is a ring whose section is a wedge, thickest outwards.
    const ring = Math.sqrt(((Math.abs(x) - 19) / 14) ** 2 + ((y - 8) / 18) ** 2)
    const meniscus = ring < 1.25 - 0.01 * z * z && Math.abs(z + 1) < 8 * (ring - 0.65)
    const muscular =
      y + 2 * bundles[at] > 22 - (z * z + x * x) / 90 &&
      radius < 0.86 + 0.02 * bundles[at] &&
      toBone[at] > 4 + bundles[at]
    let tissue = SIGNAL.fat
    if (label > 0) tissue = label % 2 ? SIGNAL.marrow : SIGNAL.cartilage
    else if (meniscus && Math.abs(x) > 9) tissue = SIGNAL.ligament
    else if (
      toCartilage[at] < 0.5 + 0.9 * bundles[at] ||
      Math.hypot(x - DEFECT.centre[0], y - DEFECT.centre[1], z - DEFECT.centre[2]) < DEFECT.radiusMm
    )
      tissue = SIGNAL.fluid
    else if (toBone[at] < 0.7) tissue = SIGNAL.cortex
    else if (radius > 1) tissue = 0
    else if (muscular && Math.abs(bundles[at]) > 0.07) tissue = SIGNAL.muscle
    signal[at] = tissue * (1 + 0.07 * grain[at]) * (1 - y / 500)
  }
  return withVoxels(GRID, signal)
}
