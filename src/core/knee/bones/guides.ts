import { InputError } from '../../errors.ts'
import { goldenFraction } from '../../numbers.ts'
import { boundsOf, centresLps, transformPoints } from '../../shape/points.ts'
import type { ShapeModel, Targets } from '../../shape/shape-model.ts'
import type { OrientedPoints } from '../../shape/surface.ts'
import { invert, type Affine } from '../../volume/affine.ts'
import type { LabelVoxels } from '../../volume/labels.ts'
import type { Volume } from '../../volume/volume.ts'
import { BONES } from '../anatomy.ts'

/** Points in LPS that the user marked: inside each bone, and in no bone. */
export interface Guides {
  inside: Float32Array[]
  outside: Float32Array
}

export const NO_GUIDES: Guides = { inside: BONES.map(() => new Float32Array()), outside: new Float32Array() }

const MOST_POINTS = 200
const MARGIN_MM = 1
/** A mark draws the vertices that are at most this much further from it than the nearest. */
const PATCH_MM = 1.5
const PRECISION = 12
/** How far the mean knee may miss a mark, and still be worth fitting from there. */
const SLACK_MM = 6

/** From strokes or dabs: 1, 3 and 5 mark the bones, and any other value what is not bone. */
export function guidesOf(strokes: Volume<LabelVoxels>): Guides {
  const groups = Array.from({ length: BONES.length + 1 }, (): number[] => [])
  for (let at = 0; at < strokes.voxels.length; at++) {
    const value = strokes.voxels[at]
    if (value !== 0) groups.at(BONES.findIndex(({ label }) => label === value))!.push(at)
  }
  if (groups.every(({ length }) => length === 0)) throw new InputError('the guide has no marks')
  const points = groups.map((offsets) =>
    centresLps(
      strokes,
      offsets.filter((_, n) => goldenFraction(n) < MOST_POINTS / offsets.length),
    ),
  )
  return { inside: points.slice(0, -1), outside: points.at(-1)! }
}

export const hasGuides = ({ inside, outside }: Guides): boolean => [...inside, outside].some(({ length }) => length > 0)

/** A test of whether a knee placed by `anchor` has each bone near the middle of its marks. */
export function agreesWithGuides(shapes: readonly ShapeModel[], { inside }: Guides): (anchor: Affine) => boolean {
  const marked = inside.flatMap((points, bone) => {
    if (points.length === 0) return []
    const { low, high } = boundsOf(points)
    return {
      middle: Float32Array.from(low, (value, axis) => (value + high[axis]) / 2),
      ...boundsOf(shapes[bone].mean, SLACK_MM),
    }
  })
  return (anchor) =>
    marked.every(({ middle, low, high }) =>
      transformPoints(invert(anchor), middle).every((value, axis) => value > low[axis] && value < high[axis]),
    )
}

/** Overrules, in place, the targets that would leave a mark on the wrong side of a bone's surface. */
export function obeyGuides(
  targets: Targets,
  { points, normals }: OrientedPoints,
  guides: Guides,
  bone: number,
): Targets {
  const distances = new Float32Array(points.length / 3)
  for (const marks of [...guides.inside, guides.outside]) {
    const outwards = marks === guides.inside[bone] ? 1 : -1
    for (let m = 0; m < marks.length; m += 3) {
      let nearest = Infinity
      for (let v = 0, p = 0; v < distances.length; v++, p += 3) {
        distances[v] = Math.sqrt(
          (marks[m] - points[p]) ** 2 + (marks[m + 1] - points[p + 1]) ** 2 + (marks[m + 2] - points[p + 2]) ** 2,
        )
        nearest = Math.min(nearest, distances[v])
      }
      for (let v = 0; v < distances.length; v++) {
        if (distances[v] > nearest + PATCH_MM) continue
        let height = 0
        for (let i = 0; i < 3; i++) height += (marks[m + i] - points[3 * v + i]) * normals[3 * v + i]
        // A mark that lies beside a vertex, not over or under it, says nothing of where that vertex belongs.
        if (distances[v] ** 2 - height ** 2 > (3 + distances[v] / 2) ** 2) continue
        const needed = height + outwards * MARGIN_MM
        if (outwards * (needed - targets.offsetsMm[v]) <= 0) continue
        targets.offsetsMm[v] = needed
        targets.precisions[v] = PRECISION
      }
    }
  }
  return targets
}
