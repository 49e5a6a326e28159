import type { Compute } from '../compute/compute.ts'
import { connectedComponents } from '../filters/components.ts'
import { signedDistanceMm } from '../filters/distance.ts'
import { crop, paste } from '../volume/box.ts'
import { sampleLinear } from '../volume/resample.ts'
import { add, perAxis, scale, subtract, type Axis, type Vec3 } from '../volume/vector.ts'
import { indexOfOffset, withVoxels, type Mask } from '../volume/volume.ts'

/** Stands for "no edge in sight", where infinity would turn a blend into NaN. */
const FAR_MM = 1e4

/** Fills the empty slices between drawn ones by blending their signed distances (Raya and Udupa, 1990). */
export function fillBetweenSlices(compute: Compute, mask: Mask, axis: Axis): Mask {
  const corner = (slice: number): Vec3 => perAxis((other) => (other === axis ? slice : 0))
  const result = withVoxels(mask, mask.voxels.slice())
  let previous: { index: number; slice: Mask } | undefined
  for (let index = 0; index < mask.dimensions[axis]; index++) {
    const end = perAxis((other) => (other === axis ? index + 1 : mask.dimensions[other]))
    const slice = crop(mask, { start: corner(index), end })
    if (!slice.voxels.includes(1)) continue
    if (previous && index > previous.index + 1) {
      const at = blend(compute, previous.slice, slice)
      for (let between = previous.index + 1; between < index; between++) {
        paste(at((between - previous.index) / (index - previous.index)), result, corner(between))
      }
    }
    previous = { index, slice }
  }
  return result
}

/** The shape a fraction t of the way from a to b: where (1 - t) d_a(x - t s) + t d_b(x + (1 - t) s) < 0. */
function blend(compute: Compute, a: Mask, b: Mask): (t: number) => Mask {
  const [fromA, fromB] = [a, b].map((slice) =>
    withVoxels(
      slice,
      compute.scratch(() => signedDistanceMm(compute, slice, FAR_MM).voxels.slice()),
    ),
  )
  // One shape slides to the other's centre. Several that overlap stay put, since their common centre means nothing.
  const overlap = a.voxels.some((value, offset) => value & b.voxels[offset])
  const single = [a, b].every((slice) => connectedComponents(slice, true).sizes.length === 2)
  const [sx, sy, sz] = single || !overlap ? subtract(centre(b), centre(a)) : [0, 0, 0]
  return (t) =>
    withVoxels(
      a,
      a.voxels.map((_, offset) => {
        const [x, y, z] = indexOfOffset(a, offset)
        const u = 1 - t
        const first = sampleLinear(fromA, x - t * sx, y - t * sy, z - t * sz, FAR_MM)
        return Number(u * first + t * sampleLinear(fromB, x + u * sx, y + u * sy, z + u * sz, FAR_MM) < 0)
      }),
    )
}

function centre(mask: Mask): Vec3 {
  let sum: Vec3 = [0, 0, 0]
  let count = 0
  mask.voxels.forEach((value, offset) => {
    if (value === 0) return
    sum = add(sum, indexOfOffset(mask, offset))
    count++
  })
  return scale(sum, 1 / count)
}
