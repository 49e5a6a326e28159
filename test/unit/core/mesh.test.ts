import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { decimate } from '../../../src/core/mesh/decimation.ts'
import { decodeMeshes, encodeMeshes } from '../../../src/core/mesh/mesh-file.ts'
import { meshVolumeMl } from '../../../src/core/mesh/mesh.ts'
import { surfaceOf, surfaceWithMargin } from '../../../src/core/mesh/surface.ts'
import { scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { crop, padBox } from '../../../src/core/volume/box.ts'
import { labelCounts } from '../../../src/core/volume/labels.ts'
import { norm } from '../../../src/core/volume/vector.ts'
import { voxelVolumeMl } from '../../../src/core/volume/volume.ts'
import { isClosedManifold, verticesOf } from '../../support/meshes.ts'
import { anyGrid, randomMask, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()
const padded = (mask) =>
  crop(
    mask,
    padBox({ start: [0, 0, 0], end: mask.dimensions }, () => 1),
  )
const maskMl = (mask) => labelCounts(mask.voxels)[1] * voxelVolumeMl(mask)

function roundShape(spacing, isInside) {
  const dimensions = spacing.map((mm) => Math.ceil(50 / mm))
  const grid = { dimensions, voxelToLps: scaling(spacing, [-24.8, -24.6, -24.3]) }
  return volumeOf(grid, Uint8Array, (index) => Number(isInside(norm(transformPoint(grid.voxelToLps, index)))))
}

test('every arrangement of two neighbouring cubes gives a closed manifold surface', () => {
  for (const dimensions of [
    [3, 2, 2],
    [2, 3, 2],
    [2, 2, 3],
  ]) {
    for (let bits = 1; bits < 4096; bits++) {
      const voxels = Uint8Array.from({ length: 12 }, (_, at) => (bits >> at) & 1)
      if (!isClosedManifold(surfaceOf(compute, padded({ ...UNEVEN_GRID, dimensions, voxels }), false)))
        expect.fail(`${dimensions}: ${bits}`)
    }
  }
  expect(isClosedManifold({ positions: new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]), triangles: [0, 1, 2] })).toBe(
    false,
  )
})

test('pitfall 15: any mask on a grid of either handedness gives a closed surface that faces outwards and keeps its volume', () => {
  fc.assert(
    fc.property(anyGrid(), fc.nat(), fc.constantFrom(0.1, 0.5, 0.9), fc.boolean(), (grid, seed, density, smooth) => {
      const mask = padded(randomMask(grid, seed, density))
      fc.pre(maskMl(mask) > 0)
      const mesh = surfaceOf(compute, mask, smooth)
      expect(isClosedManifold(mesh)).toBe(true)
      expect(meshVolumeMl(mesh) / maskMl(mask)).toBeCloseTo(1, 2)
    }),
    SEEDED,
  )
})

test('smoothing brings the surface of a ball nearer to the true sphere', () => {
  const ball = roundShape([0.7, 0.8, 1.1], (radius) => radius < 20)
  const errorMm = (smooth) => {
    const errors = verticesOf(surfaceOf(compute, ball, smooth)).map((point) => Math.abs(norm(point) - 20))
    return errors.reduce((sum, error) => sum + error) / errors.length
  }
  expect(errorMm(true)).toBeLessThan(0.06)
  expect(errorMm(true)).toBeLessThan(errorMm(false) / 2.5)
})

test('a shell as thin as cartilage keeps its thickness', () => {
  const radii = verticesOf(
    surfaceOf(
      compute,
      roundShape([0.4, 0.4, 0.7], (radius) => Math.abs(radius - 20) < 0.5),
    ),
  ).map(norm)
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length
  expect(mean(radii.filter((radius) => radius > 20)) - mean(radii.filter((radius) => radius < 20))).toBeCloseTo(1, 1)
})

test.for([0.2, 2, 5])('a margin of %d mm is kept on every side, also between thick slices', (marginMm) => {
  const block = volumeOf({ dimensions: [20, 16, 3], voxelToLps: scaling([0.5, 0.6, 4.5]) }, Uint8Array, () => 1)
  const [low, high] = [
    [-0.25, -0.3, -2.25],
    [9.75, 9.3, 11.25],
  ]
  const mesh = surfaceWithMargin(compute, padded(block), marginMm)
  const gaps = verticesOf(mesh).map((point) => norm(point.map((x, axis) => Math.max(0, low[axis] - x, x - high[axis]))))
  expect(isClosedManifold(mesh)).toBe(true)
  expect(Math.min(...gaps)).toBeGreaterThan(marginMm - 0.02)
  expect(Math.max(...gaps)).toBeLessThan(marginMm + 0.3)
})

test('meshes reach the window as they were', () => {
  const { positions, triangles } = surfaceOf(compute, padded(randomMask(UNEVEN_GRID, 1, 0.3)))
  const meshes = [
    { label: 300, positions, triangles, distancesMm: positions.slice(0, positions.length / 3) },
    { label: 2, positions, triangles },
  ]
  expect(decodeMeshes(new Uint8Array(Buffer.concat(encodeMeshes(meshes))).buffer)).toEqual(meshes)
})

test('decimation keeps any surface a closed manifold', () => {
  fc.assert(
    fc.property(anyGrid(3), fc.nat(), fc.constantFrom(0.1, 0.5, 0.9), (grid, seed, density) => {
      expect(isClosedManifold(decimate(surfaceOf(compute, padded(randomMask(grid, seed, density))), 0, 5))).toBe(true)
    }),
    SEEDED,
  )
})

test('decimation reaches its count on a ball, and keeps its volume', () => {
  const ball = roundShape([0.7, 0.8, 1.1], (radius) => radius < 20)
  const mesh = decimate(surfaceOf(compute, ball), 3000, 0.2)
  expect(mesh.triangles.length / 3).toBe(3000)
  expect(meshVolumeMl(mesh) / maskMl(ball)).toBeCloseTo(1, 1.7)
})
