import type { Compute } from '../../compute/compute.ts'
import { sumShiftedChannels } from '../../kernels/hough.wasm.ts'
import { indexOfLargest } from '../../numbers.ts'
import { pointAt } from '../../shape/points.ts'
import { compose, rotation, scaling, transformPoint, transformVector, type Affine } from '../../volume/affine.ts'
import { add, distance, dot, normalise, scale, type Vec3 } from '../../volume/vector.ts'
import { indexOfOffset, spacingMm, voxelCount } from '../../volume/volume.ts'
import { PATELLA, type Side } from '../anatomy.ts'
import { anchorAt } from '../fitting/fit-labels.ts'
import { kneeLandmarks } from '../fitting/knee-fit.ts'
import type { ShapeModel } from '../../shape/shape-model.ts'
import { facing, type EdgeField } from './edge-field.ts'

/** The postures to try the mean knee in, and how many places to keep. */
export interface Search {
  sizes: number[]
  /** Turns about the left-right axis and about the leg's, in radians. */
  pitches: number[]
  yaws: number[]
  count: number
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

/**
 * Tries the mean knee at every place, in several sizes and turns, and gives the `count` best places that lie apart.
 * A knee scores where edges face along its normals and its marrow has none, which holds in every contrast.
 */
export function searchKnee(
  compute: Compute,
  edges: EdgeField,
  shapes: readonly ShapeModel[],
  side: Side,
  { sizes, pitches, yaws, count }: Search,
  allowed: (anchor: Affine) => boolean,
): Affine[] {
  const [cellsAcross, ny, nz] = edges.dimensions
  const nx = 4 * Math.ceil(cellsAcross / 4)
  const padding = 20
  const mirror = scaling([side === 'right' ? 1 : -1, 1, 1])
  const turns = pitches.flatMap((pitch) => yaws.map((yaw): Vec3 => [pitch, 0, yaw]))
  const postures = sizes.flatMap((size) => turns.map((turn) => compose(rotation(turn), scaling([size, size, size]))))
  const probes = probesOf(shapes)
  const spacing = spacingMm(edges)
  const templates = postures.flatMap((posture) => {
    const toGrid = compose(mirror, posture)
    return probes.flatMap(({ point, normal }) => [
      ...transformPoint(toGrid, point).map((mm, axis) => Math.round(mm / spacing[axis])),
      normal ? nearestDirection(normalise(transformVector(toGrid, normal))) : DIRECTIONS.length,
    ])
  })

  const best = new Float32Array(nx * ny * nz).fill(-Infinity)
  const bestPosture = new Uint8Array(best.length)
  compute.scratch(() => {
    const scores = compute.allocate(Float32Array, postures.length * best.length)
    compute.run(sumShiftedChannels, postures.length, {
      channels: channelsOf(compute, edges, nx + 2 * padding, padding),
      templates: compute.copy(Int32Array, templates),
      weights: compute.copy(
        Float32Array,
        probes.map(({ normal }) => (normal ? 1 : MARROW_WEIGHT) / probes.length),
      ),
      pointCount: probes.length,
      scores,
      nx,
      ny,
      nz,
      padding,
    })
    for (let posture = 0, at = 0; posture < postures.length; posture++) {
      for (let place = 0; place < best.length; place++, at++) {
        if (scores[at] <= best[place]) continue
        best[place] = scores[at]
        bestPosture[place] = posture
      }
    }
  })

  const candidates: Affine[] = []
  for (const place of [...best.keys()].filter((at) => best[at] > 0).sort((a, b) => best[b] - best[a])) {
    const origin = transformPoint(edges.voxelToLps, indexOfOffset({ dimensions: [nx, ny, nz] }, place))
    if (candidates.some((anchor) => distance(anchor.origin, origin) < APART_MM)) continue
    const anchor = compose(anchorAt(edges, origin, side), postures[bestPosture[place]])
    if (allowed(anchor) && candidates.push(anchor) === count) break
  }
  return candidates
}

/** Points on the femur and the tibia with their normals, and points in their marrow with none. */
function probesOf(shapes: readonly ShapeModel[]): { point: Vec3; normal?: Vec3 }[] {
  return kneeLandmarks(shapes.slice(0, PATELLA), 12, REACH_MM).flatMap(({ vertices, points, normals }) =>
    vertices.flatMap((_, n) => {
      const [point, normal] = [pointAt(points, n), pointAt(normals, n)]
      return n % 2 ? [{ point, normal }] : [{ point, normal }, { point: add(point, scale(normal, -MARROW_DEPTH_MM)) }]
    }),
  )
}

function nearestDirection(normal: Vec3): number {
  const fits = DIRECTIONS.map((direction) => Math.abs(dot(direction, normal)))
  return indexOfLargest(fits)
}

function channelsOf(compute: Compute, edges: EdgeField, rowLength: number, padding: number): Float32Array {
  const [nx, ny, nz] = edges.dimensions
  const [xx, yy, zz] = edges.tensor
  const strength = xx.map((value, cell) => value + yy[cell] + zz[cell])
  const usual =
    strength.reduce((sum, value) => sum + value * value, 0) / strength.reduce((sum, value) => sum + value, 1e-9)
  const channels = compute.allocate(Float32Array, (DIRECTIONS.length + 1) * rowLength * ny * nz)
  for (let channel = 0; channel <= DIRECTIONS.length; channel++) {
    const direction = DIRECTIONS.at(channel)
    for (let cell = 0; cell < voxelCount(edges); cell++) {
      const at = (channel * ny * nz + Math.floor(cell / nx)) * rowLength + padding + (cell % nx)
      channels[at] = direction ? facing(edges, cell, direction) : usual - strength[cell]
    }
  }
  return channels
}
