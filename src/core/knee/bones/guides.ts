import type { Compute } from '../../compute/compute.ts'
import { InputError } from '../../errors.ts'
import { obeyMarks } from '../../kernels/bone-scores.wasm.ts'
import { goldenFraction } from '../../numbers.ts'
import { endToEnd } from '../../shape/kernel-calls.ts'
import { boundsOf, centresLps } from '../../shape/points.ts'
import type { ShapeModel } from '../../shape/shape-model.ts'
import { sharePoints, type OrientedPoints } from '../../shape/surface.ts'
import type { Targets } from '../../shape/targets.ts'
import { invert, transformPoint, type Affine } from '../../volume/affine.ts'
import type { LabelVoxels } from '../../volume/labels.ts'
import { add, scale } from '../../volume/vector.ts'
import type { Volume } from '../../volume/volume.ts'
import { BONES } from '../anatomy.ts'

/** Points in LPS that the user marked: inside each bone, and in no bone. */
export interface Guides {
  inside: Float32Array[]
  outside: Float32Array
}

export const NO_GUIDES: Guides = { inside: BONES.map(() => new Float32Array()), outside: new Float32Array() }

const MOST_POINTS = 200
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
    return { middle: scale(add(low, high), 0.5), ...boundsOf(shapes[bone].mean, SLACK_MM) }
  })
  return (anchor) =>
    marked.every(({ middle, low, high }) =>
      transformPoint(invert(anchor), middle).every((value, axis) => value > low[axis] && value < high[axis]),
    )
}

/** Overrules, in place, the targets that would leave a mark on the wrong side of a bone's surface, in each knee. */
export function obeyGuides(
  compute: Compute,
  targets: Targets,
  placed: OrientedPoints,
  guides: Guides,
  bone: number,
  kneeCount = 1,
): Targets {
  if (!hasGuides(guides)) return targets
  const groups = [...guides.inside, guides.outside]
  const signs = groups.map(({ length }, group) => new Float32Array(length / 3).fill(group === bone ? 1 : -1))
  const [marks, outwards] = [endToEnd(compute, groups), endToEnd(compute, signs)]
  const points = { ...sharePoints(compute, placed), count: targets.offsetsMm.length / kneeCount }
  compute.run(obeyMarks, kneeCount, { marks, outwards, markCount: outwards.length, ...points, ...targets })
  return targets
}
