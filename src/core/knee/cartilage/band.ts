import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import { reindex } from '../../filters/reindex.ts'
import type { Primitive } from '../../geometric-prior/primitives.ts'
import { evaluatePrior, type GeometricPrior } from '../../geometric-prior/prior.ts'
import { relate, type Primary } from '../../geometric-prior/relation.ts'
import { keepLikely } from '../../kernels/cartilage.wasm.ts'
import type { Surface } from '../../shape/surface.ts'
import { enclose, gridOfBox, type Box } from '../../volume/box.ts'
import { subtract, type Vec3 } from '../../volume/vector.ts'
import type { Mask } from '../../volume/volume.ts'
import type { KneeModel } from '../model.ts'
import { primaryOf, type PlacedKnee } from '../placed-knee.ts'

/** The voxels that may be one bone's cartilage, in the solver's memory. */
export interface Band {
  bone: number
  surface: Surface
  /** Into the joint's box. */
  offsets: Int32Array
  vertices: Int32Array
  distancesMm: Float32Array
  prior: Float32Array
}

/** Below this prior a voxel is left out, since no intensity would make it cartilage. */
const LEAST_PRIOR = 0.004
const FEWEST_VOXELS = 100
const OUTSIDE = "the scan shows none of the bones' joint surfaces"

/** The geometric prior around each bone, within one box that holds the whole joint. */
export function bandsAround(
  compute: Compute,
  bones: Mask,
  model: KneeModel,
  placed: PlacedKnee,
  primitives?: readonly Primitive[],
): { box: Box; joint: Mask; bands: Band[] } {
  const primaries = model.bones.flatMap(({ prior }, bone) => {
    const primary = primaryOf(bones, model.bones, placed, bone, prior.reachMm)
    return primary ? { ...primary, bone, prior } : []
  })
  if (primaries.length === 0) throw new InputError(OUTSIDE)
  const box = enclose(primaries.map((primary) => primary.box))
  const joint = reindex(compute, bones, gridOfBox(bones, box))
  const bands = primaries.map((primary): Band => {
    const { offsets, vertices, distancesMm, prior } = compute.scratch(() =>
      likelyVoxels(compute, primary, joint, subtract(primary.box.start, box.start), primitives),
    )
    return {
      bone: primary.bone,
      surface: primary.surface,
      offsets: compute.shared(offsets),
      vertices: compute.shared(vertices),
      distancesMm: compute.shared(distancesMm),
      prior: compute.shared(prior),
    }
  })
  if (bands.every(({ offsets }) => offsets.length < FEWEST_VOXELS)) throw new InputError(OUTSIDE)
  return { box, joint, bands }
}

/** Those that are no bone, and have a prior worth weighing. The primary's box starts at (`i0`, `j0`, `k0`) of the joint. */
function likelyVoxels(
  compute: Compute,
  primary: Primary & { prior: GeometricPrior },
  joint: Mask,
  [i0, j0, k0]: Vec3,
  primitives?: readonly Primitive[],
): Omit<Band, 'bone' | 'surface'> {
  const { offsets, vertices, description } = relate(compute, primary, primary.prior.reachMm)
  const prior = evaluatePrior(compute, primary.prior, description, primitives)
  const [[nx, ny], [mx, my]] = [primary.mask.dimensions, joint.dimensions]
  const [distancesMm] = description.distance
  const kept = compute.reserve(Int32Array, 1)
  const boxes = { nx, ny, start: i0 + mx * (j0 + my * k0), mx, my, labels: joint.voxels }
  compute.run(keepLikely, 1, {
    offsets,
    vertices,
    distancesMm,
    prior,
    count: offsets.length,
    least: LEAST_PRIOR,
    ...boxes,
    kept,
  })
  const [count] = kept
  return {
    offsets: offsets.slice(0, count),
    vertices: vertices.slice(0, count),
    distancesMm: distancesMm.slice(0, count),
    prior: prior.slice(0, count),
  }
}
