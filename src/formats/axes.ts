import type { Affine } from '../core/volume/affine.ts'
import { cross, normalise, type Vec3 } from '../core/volume/vector.ts'

/** Three axes from a header that may give only two: a flat image is taken to be 1 mm thick. */
export function completeAxes([a, b, c = normalise(cross(a, b))]: readonly Vec3[]): Affine['axes'] {
  return [a, b, c]
}
