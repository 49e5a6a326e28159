import type { Compute } from '../../compute/compute.ts'
import { fillChannel } from '../../kernels/edges.wasm.ts'
import { bestTemplates } from '../../kernels/hough.wasm.ts'
import { indexOfLargest } from '../../numbers.ts'
import { endToEnd } from '../../shape/kernel-calls.ts'
import { boundsOf, transformPoints } from '../../shape/points.ts'
import type { ShapeModel } from '../../shape/shape-model.ts'
import { compose, rotation, scaling, transformPoint, type Affine } from '../../volume/affine.ts'
import { distance, perAxis, type Vec3 } from '../../volume/vector.ts'
import { indexOfOffset, spacingMm, voxelCount, withVoxels, type Volume } from '../../volume/volume.ts'
import { PATELLA, SIDES } from '../anatomy.ts'
import { anchorAt, kneeLandmarks } from '../fitting/knee-fit.ts'
import type { EdgeField } from './edge-field.ts'

/** The postures to try the mean knee in, and how many places to keep for each side. */
export interface Search {
  sizes: number[]
  /** Turns about the left-right axis and about the leg's, in radians. */
  pitches: number[]
  yaws: number[]
  count: number
}

/** Points on the femur and the tibia, then points in their marrow, which have no normals. */
interface Probes {
  points: Float32Array
  normals: Float32Array
}

/** Cell (i, j, k) of channel c is at `first` + i + `rowStride` j + `sliceStride` k + `channelStride` c, among zeros. */
interface Channels {
  channels: Uint16Array
  first: number
  rowStride: number
  sliceStride: number
  channelStride: number
}

const REACH_MM = 50
const MARROW_DEPTH_MM = 7
const MARROW_WEIGHT = 0.5
const APART_MM = 14
/** Evenly spread over a half sphere, since an edge faces both ways. The channel after them holds the marrow's term. */
const DIRECTIONS = Array.from({ length: 24 }, (_, n): Vec3 => {
  const z = (n + 0.5) / 24
  return [Math.sqrt(1 - z * z) * Math.cos(2.39996 * n), Math.sqrt(1 - z * z) * Math.sin(2.39996 * n), z]
})

const wholeVectors = (length: number): number => 8 * Math.ceil(length / 8)

/**
 * Tries the mean knee at every place, in several sizes and turns, and gives each side's best places.
 * A knee scores where edges face along its normals and its marrow has none, which holds in every contrast.
 */
export function searchKnee(
  compute: Compute,
  edges: EdgeField,
  shapes: readonly ShapeModel[],
  { sizes, pitches, yaws, count }: Search,
  allowed: (anchor: Affine) => boolean,
): Affine[] {
  const turns = pitches.flatMap((pitch) => yaws.map((yaw): Vec3 => [pitch, 0, yaw]))
  const postures = sizes.flatMap((size) => turns.map((turn) => compose(rotation(turn), scaling([size, size, size]))))
  const { points, normals } = probesOf(compute, shapes)
  const [dx, dy, dz] = spacingMm(edges)
  const templates = SIDES.map((side) => {
    const mirror = scaling([side === 'right' ? 1 : -1, 1, 1])
    const toCells = compose(scaling([1 / dx, 1 / dy, 1 / dz]), mirror)
    return postures.map((posture) => ({
      points: transformPoints(compose(toCells, posture), points),
      normals: transformPoints(compose(mirror, posture), normals),
    }))
  })
  const { low, high } = boundsOf(
    endToEnd(
      compute,
      templates.flat().map((template) => template.points),
    ),
  )
  const reach = perAxis((axis) => Math.ceil(Math.max(-low[axis], high[axis])))
  return compute.scratch(() => {
    const channels = channelsOf(compute, edges, reach, points.length / 3)
    return SIDES.flatMap((side, n) => {
      const { scores, chosen } = scorePlaces(compute, edges, channels, templates[n])
      const anchors: Affine[] = []
      for (const place of highestFirst(scores.voxels)) {
        const origin = transformPoint(scores.voxelToLps, indexOfOffset(scores, place))
        if (anchors.some((anchor) => distance(anchor.origin, origin) < APART_MM)) continue
        const anchor = compose(anchorAt(scores, origin, side), postures[chosen[place]])
        if (allowed(anchor) && anchors.push(anchor) === count) break
      }
      return anchors
    })
  })
}

/** The places that score above zero. They are sorted an eighth of the range at a time, since a few are mostly enough. */
function* highestFirst(scores: Uint16Array): Generator<number> {
  const highest = scores[indexOfLargest(scores)]
  const eighths = Array.from({ length: 8 }, (): number[] => [])
  for (let at = 0; at < scores.length; at++)
    if (scores[at] > 0) eighths[8 - Math.ceil((8 * scores[at]) / highest)].push(at)
  for (const places of eighths) yield* places.sort((a, b) => scores[b] - scores[a])
}

function probesOf(compute: Compute, shapes: readonly ShapeModel[]): Probes {
  const bones = kneeLandmarks(compute, shapes.slice(0, PATELLA), 12, REACH_MM)
  const inMarrow = bones.map(({ points, normals }) =>
    points.map((value, i) => value - MARROW_DEPTH_MM * normals[i]).filter((_, i) => i % 6 < 3),
  )
  return {
    points: endToEnd(compute, [...bones.map(({ points }) => points), ...inMarrow]),
    normals: endToEnd(
      compute,
      bones.map(({ normals }) => normals),
    ),
  }
}

/** A template that reaches up to `reach` cells beyond the scan finds zeros there. */
function channelsOf(compute: Compute, edges: EdgeField, reach: Vec3, probeCount: number): Channels {
  const [nx, ny, nz] = edges.dimensions
  const rowStride = wholeVectors(nx) + reach[0]
  const sliceStride = rowStride * (ny + reach[1])
  const channelStride = sliceStride * (nz + reach[2])
  const first = reach[0] + rowStride * reach[1] + sliceStride * reach[2]
  const channels = compute.allocate(Uint16Array, first + channelStride * (DIRECTIONS.length + 1))
  const layout = { channels, first, rowStride, sliceStride, channelStride }
  const directions = { directions: compute.copy(Float32Array, DIRECTIONS.flat()), directionCount: DIRECTIONS.length }
  // No probe adds more than 2/3, so a template's sum fits in 16 bits.
  const edgeGain = Math.floor(2 ** 15 / probeCount - 1) * 1.5
  const gains = { edgeGain, marrowGain: MARROW_WEIGHT * edgeGain }
  compute.run(fillChannel, DIRECTIONS.length + 1, {
    tensor: edges.tensor,
    nx,
    ny,
    nz,
    ...directions,
    ...gains,
    ...layout,
  })
  return layout
}

/** At each place, the best of the `templates` and its score. They are the probes in each posture, with points in cells. */
function scorePlaces(
  compute: Compute,
  { dimensions: [cellsAcross, ny, nz], voxelToLps }: EdgeField,
  { channels, first, rowStride, sliceStride, channelStride }: Channels,
  templates: readonly Probes[],
): { scores: Volume<Uint16Array>; chosen: Uint8Array } {
  const nx = wholeVectors(cellsAcross)
  // The kernel takes probes in fours.
  const [probeCount, onSurface] = [4 * Math.floor(templates[0].points.length / 12), templates[0].normals.length / 3]
  const offsets = compute.allocate(Int32Array, templates.length * probeCount)
  for (const [template, { points, normals }] of templates.entries()) {
    for (let probe = 0, p = 0; probe < probeCount; probe++, p += 3) {
      const channel =
        probe < onSurface ? nearestDirection(normals[p], normals[p + 1], normals[p + 2]) : DIRECTIONS.length
      const cell =
        Math.round(points[p]) + rowStride * Math.round(points[p + 1]) + sliceStride * Math.round(points[p + 2])
      offsets[template * probeCount + probe] = first + cell + channelStride * channel
    }
  }
  const grid = { dimensions: [nx, ny, nz] as const, voxelToLps }
  const [sums, scores] = [0, 1].map(() => compute.allocate(Uint16Array, voxelCount(grid)))
  const chosen = compute.allocate(Uint8Array, scores.length)
  const probes = { offsets, probeCount, templateCount: templates.length }
  compute.run(bestTemplates, nz, {
    channels,
    rowStride,
    sliceStride,
    ...probes,
    nx,
    ny,
    sums,
    scores,
    chosen,
  })
  return { scores: withVoxels(grid, scores), chosen }
}

function nearestDirection(x: number, y: number, z: number): number {
  let nearest = 0
  for (let n = 0, best = 0; n < DIRECTIONS.length; n++) {
    const fit = Math.abs(x * DIRECTIONS[n][0] + y * DIRECTIONS[n][1] + z * DIRECTIONS[n][2])
    if (fit <= best) continue
    best = fit
    nearest = n
  }
  return nearest
}
