import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Compute } from '../../../src/core/compute/compute.ts'
import { History } from '../../../src/core/editing/history.ts'
import { operate } from '../../../src/core/editing/operate.ts'
import { marginMm } from '../../../src/core/editing/operation.ts'
import { paint, reshape } from '../../../src/core/editing/paint.ts'
import { brushShape, patchShape, polygonShape, withinRange } from '../../../src/core/editing/shapes.ts'
import { recount, Stroke } from '../../../src/core/editing/stroke.ts'
import { seededRandom } from '../../../src/core/random.ts'
import { scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { boundingBox, crop, growBox } from '../../../src/core/volume/box.ts'
import { labelCounts, maskOfLabels } from '../../../src/core/volume/labels.ts'
import { planeOf, planesOf } from '../../../src/core/volume/planes.ts'
import { add, distance, scale, subtract } from '../../../src/core/volume/vector.ts'
import { indexOfOffset, offsetAt, voxelCount } from '../../../src/core/volume/volume.ts'
import { dice } from '../../support/dice.ts'
import { anyGrid, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const compute = new Compute()
const GRID = { dimensions: [40, 30, 14], voxelToLps: scaling([0.7, 1.1, 2.5], [-20, 14, 33]) }
const PEN = { label: 1, protectedLabels: new Set(), overOthers: true }

function offsetsOf(shape) {
  const offsets = new Set()
  shape((offset) => offsets.add(offset))
  return offsets
}

const maskWhere = (grid, inside) => volumeOf(grid, Uint8Array, (index) => Number(inside(index)))
const where = (grid, inside) =>
  new Set(Array.from({ length: voxelCount(grid) }, (_, at) => at).filter((at) => inside(indexOfOffset(grid, at))))
const everywhere = (grid) => (visit) => where(grid, () => true).forEach(visit)
const pointIn = (grid, random) => grid.dimensions.map((length) => random() * (length + 2) - 1.5)

describe('the brush', () => {
  test('takes the voxels within its radius of the stroke, in millimetres, on any grid', () => {
    fc.assert(
      fc.property(anyGrid(), fc.nat(), (grid, seed) => {
        const random = seededRandom(seed)
        const [from, to, radius] = [pointIn(grid, random), pointIn(grid, random), 3.5 + 3 * random()]
        const lps = (index) => transformPoint(grid.voxelToLps, index)
        const dabs = Array.from({ length: 201 }, (_, step) => lps(add(from, scale(subtract(to, from), step / 200))))
        const reach = (index, margin) => dabs.some((dab) => distance(dab, lps(index)) <= radius + margin)
        const taken = offsetsOf(brushShape(grid, from, to, radius))
        expect(where(grid, (index) => reach(index, 0)).difference(taken).size).toBe(0)
        expect(taken.difference(where(grid, (index) => reach(index, 0.02))).size).toBe(0)
      }),
      { ...SEEDED, numRuns: 25 },
    )
  })

  test('in 2D stays on one slice of an oblique grid, and never misses the voxel under the pointer', () => {
    fc.assert(
      fc.property(anyGrid(), fc.nat(), fc.constantFrom(0.01, 2, 50), (grid, seed, radius) => {
        const at = indexOfOffset(grid, seed % voxelCount(grid))
        for (const { normal } of planesOf(grid)) {
          const near = at.map((value, axis) => (axis === normal ? value : value + 0.4))
          const taken = offsetsOf(brushShape(grid, near, near, radius, normal))
          expect(taken).toContain(offsetAt(grid, at))
          expect(taken.difference(where(grid, (index) => index[normal] === at[normal])).size).toBe(0)
        }
      }),
      SEEDED,
    )
  })

  test('with a range takes both its ends, and no NaN', () => {
    const image = volumeOf(UNEVEN_GRID, Float32Array, ([i, j]) => (j === 0 ? NaN : i))
    expect(offsetsOf(withinRange(everywhere(image), image, [3, 5]))).toEqual(
      where(image, ([i, j]) => j > 0 && i >= 3 && i <= 5),
    )
  })
})

test('a polygon takes the centres inside it, with its notch left out and its overhang cut off', () => {
  // prettier-ignore
  const outline = [[-5, 1.5], [60, 1.5], [60, 4.5], [8.5, 4.5], [8.5, 9.5], [-5, 9.5]]
  const corners = outline.map(([i, k]) => [i, 7, k])
  expect(offsetsOf(polygonShape(GRID, planeOf(GRID, 'coronal'), corners))).toEqual(
    where(GRID, ([i, j, k]) => j === 7 && k >= 2 && (k <= 4 || (k <= 9 && i <= 8))),
  )
})

test('a fill stays inside a diagonal outline and in its slice, whichever way the grid is stored', () => {
  for (const spacing of [
    [1, 1, 1],
    [-1, 1, -1],
  ]) {
    const grid = { ...GRID, voxelToLps: scaling(spacing) }
    const radius = ([i, , k]) => Math.abs(i - 11) + Math.abs(k - 6)
    const map = maskWhere(grid, (index) => radius(index) === 4)
    expect(offsetsOf(patchShape(map, planeOf(grid, 'coronal'), [10.7, 5, 6.2]))).toEqual(
      where(grid, (index) => index[1] === 5 && radius(index) < 4),
    )
  }
})

test.each([
  ['paints over others', {}, false, [1, 1, 1, 1]],
  ['spares a protected label', { protectedLabels: new Set([2]) }, false, [1, 1, 2, 1]],
  ['may keep to the background', { overOthers: false }, false, [1, 1, 2, 3]],
  ['erases all but a protected label', { protectedLabels: new Set([2]) }, true, [0, 0, 2, 0]],
  ['may erase its own label alone', { overOthers: false }, true, [0, 0, 2, 3]],
])('a pen %s', (_, pen, erase, expected) => {
  const voxels = Uint8Array.of(0, 1, 2, 3)
  paint(new Stroke(voxels), voxels, (visit) => [0, 1, 2, 3].forEach(visit), { ...PEN, ...pen }, erase)
  expect([...voxels]).toEqual(expected)
})

test('120 strokes are undone and redone exactly, and the counts follow', () => {
  const { voxels } = volumeOf(GRID, Uint16Array, () => 0)
  const [history, random, counts] = [new History(), seededRandom(3), labelCounts(voxels)]
  const states = [voxels.slice()]
  while (states.length <= 120) {
    const stroke = new Stroke(voxels)
    const pen = { ...PEN, label: [1, 2, 300][states.length % 3] }
    paint(stroke, voxels, brushShape(GRID, pointIn(GRID, random), pointIn(GRID, random), 4), pen, random() < 0.2)
    const edit = stroke.finish()
    if (!edit) continue
    history.record(edit)
    recount(counts, edit)
    states.push(voxels.slice())
  }
  const travel = (edit, state) => {
    for (let at = 0; at < edit.redo.length; at += 3) {
      voxels.fill(edit.redo[at + 2], edit.redo[at], edit.redo[at] + edit.redo[at + 1])
    }
    recount(counts, edit)
    expect(voxels.every((value, offset) => value === state[offset])).toBe(true)
  }
  for (const state of states.slice(0, -1).reverse()) travel(history.undo(), state)
  expect(history.canUndo).toBe(false)
  for (const state of states.slice(1)) travel(history.redo(), state)
  expect(counts.slice(0, 301)).toEqual(labelCounts(voxels).slice(0, 301))
})

describe('operations', () => {
  const disc = ([i, j], [x, y], radiusMm) => Math.hypot(0.7 * (i - x), 1.1 * (j - y)) <= radiusMm
  const between = (mask) => operate(compute, mask, { kind: 'fill-between', axis: 2 })

  test('filling between two discs makes a cone, and leaves the slices beyond them empty', () => {
    const cone = ([i, j, k]) => k >= 2 && k <= 10 && disc([i, j], [20, 15], 3 + k)
    const filled = between(maskWhere(GRID, (index) => [2, 10].includes(index[2]) && cone(index)))
    expect(dice(filled.voxels, maskWhere(GRID, cone).voxels, 1)).toBeGreaterThan(0.96)
    expect([boundingBox(filled).start[2], boundingBox(filled).end[2]]).toEqual([2, 11])
  })

  test('filling between discs that do not overlap makes a slanted tube', () => {
    const tube = ([i, j, k]) => k <= 12 && disc([i, j], [8 + 2 * k, 9 + k], 4)
    const filled = between(maskWhere(GRID, (index) => index[2] % 12 === 0 && tube(index)))
    expect(dice(filled.voxels, maskWhere(GRID, tube).voxels, 1)).toBeGreaterThan(0.97)
  })

  test('a shape that stays put is not dragged along by a second that appears', () => {
    const pillar = (index) => index[2] <= 6 && disc(index, [8, 8], 4)
    const filled = between(
      maskWhere(GRID, (at) => (at[2] % 6 === 0 && pillar(at)) || (at[2] === 6 && disc(at, [32, 22], 4))),
    )
    expect([...where(GRID, pillar)].every((offset) => filled.voxels[offset] === 1)).toBe(true)
  })

  test('islands are kept and removed by size and by place', () => {
    const [large, small] = [(at) => at[0] < 10, (at) => at[0] === 20 && at[1] < 3 && at[2] === 4]
    const mask = maskWhere(GRID, (at) => large(at) || small(at))
    const pointLps = transformPoint(GRID.voxelToLps, [20, 1, 4])
    for (const [operation, left] of [
      [{ kind: 'keep-largest' }, large],
      [{ kind: 'remove-small', volumeMl: 0.01 }, large],
      [{ kind: 'remove-island', pointLps }, large],
      [{ kind: 'keep-island', pointLps }, small],
    ]) {
      expect(operate(compute, mask, operation).voxels).toEqual(maskWhere(GRID, left).voxels)
    }
  })

  test('smoothing removes a spike and a pit, and leaves a flat face where it is', () => {
    const half = (at) => at[0] < 20
    const rough = maskWhere(GRID, (at) => half(at) !== ['20,9,5', '19,20,8'].includes(String(at)))
    expect(operate(compute, rough, { kind: 'smooth', distanceMm: 1.5 }).voxels).toEqual(maskWhere(GRID, half).voxels)
  })

  test.each(['grow', 'shrink', 'smooth', 'fill-holes'])('%s gives the same in its box as on the whole grid', (kind) => {
    const operation = { kind, distanceMm: 2.6 }
    const solid = (at) => disc(at, [20, 15], 7) && Math.abs(at[2] - 7) < 3 && String(at) !== '20,15,7'
    const map = volumeOf(GRID, Uint8Array, (at) => (at[0] === 31 ? 2 : Number(solid(at))))
    const mask = maskOfLabels(map, [1])
    const whole = operate(compute, mask, operation)
    const expected = map.voxels.map((value, at) => (value === 2 ? 2 : whole.voxels[at]))
    expect(expected).not.toEqual(map.voxels)
    const box = growBox(boundingBox(mask), mask, marginMm(operation))
    const pen = { ...PEN, protectedLabels: new Set([2]) }
    reshape(new Stroke(map.voxels), map, box, operate(compute, crop(mask, box), operation), pen)
    expect(map.voxels).toEqual(expected)
  })
})
