import { describe, expect, test } from 'vitest'
import { distanceMm } from '../../../src/core/filters/distance.ts'
import { findBones } from '../../../src/core/knee/bones/find-bones.ts'
import { givenBones } from '../../../src/core/knee/bones/given-bones.ts'
import { guidesOf, NO_GUIDES } from '../../../src/core/knee/bones/guides.ts'
import { measureKnee } from '../../../src/core/knee/cartilage/measure.ts'
import { segmentCartilage } from '../../../src/core/knee/cartilage/segment-cartilage.ts'
import { sideOf } from '../../../src/core/knee/fitting/knee-fit.ts'
import { kneeParameters } from '../../../src/core/knee/parameters.ts'
import { measurementWarnings } from '../../../src/core/knee/warnings.ts'
import { normal, seededRandom } from '../../../src/core/random.ts'
import { invert, rotation, scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { crop } from '../../../src/core/volume/box.ts'
import { maskOfLabels } from '../../../src/core/volume/labels.ts'
import { resampleNearest } from '../../../src/core/volume/resample.ts'
import { withVoxels } from '../../../src/core/volume/volume.ts'
import { compute, demo, dice, mirrored, model, moved, thickDemo } from '../../support/knee.ts'

const SLOW = { timeout: 120_000 }
const { image, labels } = thickDemo
const [nx, ny, nz] = image.dimensions
const find = (scan, options) => findBones(compute, scan, model, { guides: NO_GUIDES, ...options }, () => {})
const slices = (volume, from, to) => ({ ...volume, ...crop(volume, { start: [0, 0, from], end: [nx, ny, to] }) })

const offsetAt = (grid, point) => {
  const [i, j, k] = transformPoint(invert(grid.voxelToLps), point).map(Math.round)
  return i + nx * (j + ny * k)
}
function clicks(grid, marks) {
  const voxels = new Uint8Array(grid.voxels.length)
  for (const [label, point] of marks) voxels[offsetAt(grid, point)] = label
  return guidesOf(withVoxels(grid, voxels))
}

/** The demo knee, and its mirror image to the left of it. */
function twoKnees() {
  const both = crop(image, { start: [0, 0, 0], end: [nx, ny, 2 * nz] })
  for (let k = 0; k < nz; k++) both.voxels.set(slices(image, k, k + 1).voxels, (2 * nz - 1 - k) * nx * ny)
  return both
}

describe('bones', SLOW, () => {
  test('a small, tilted left knee is found, with its side', () => {
    const found = find(
      moved(moved(mirrored(image), scaling([0.8, 0.8, 0.8], [40, -25, 300])), rotation([0.2, 0.1, -0.3])),
    )
    expect(sideOf(found.placed.fit)).toBe('left')
    for (const label of [1, 3, 5]) expect(dice(found.labels, labels, label)).toBeGreaterThan(0.92)
    expect(found.warnings).toEqual([])
  })

  test('bright marrow is found too', () => {
    const voxels = image.voxels.map((value, at) => (labels.voxels[at] % 2 ? value + 250 : value))
    const found = find(withVoxels(image, voxels))
    for (const label of [1, 3, 5]) expect(dice(found.labels, labels, label)).toBeGreaterThan(0.92)
  })

  test('bones do not swell over cartilage as dark as their marrow, and carry a warning', () => {
    const random = seededRandom(2)
    const voxels = image.voxels.map((value, at) => (labels.voxels[at] ? 48 + 5 * normal(random) : value))
    const found = find(withVoxels(image, voxels))
    const cartilage = found.labels.voxels.filter((_, at) => labels.voxels[at] === 2 || labels.voxels[at] === 4)
    expect(cartilage.filter(Boolean).length / cartilage.length).toBeLessThan(0.2)
    for (const label of [1, 3]) expect(dice(found.labels, labels, label)).toBeGreaterThan(0.95)
    expect(found.warnings).toEqual([expect.stringMatching(/as dark as the marrow/)])
  })

  test('bones that meet because their bright cartilage is worn away are not drawn back', () => {
    // Seven rows, or 5 mm, are cut out of the joint space: whatever is nearer to the raised tibia comes up with it.
    const raised = (voxels) => voxels.map((_, at) => voxels[at + 7 * nx] ?? 0)
    const [toFemur, toTibia] = [1, 3].map((label) => distanceMm(compute, maskOfLabels(labels, [label])).voxels)
    const fromTibia = raised(toTibia)
    const [scan, truth] = [image, labels].map((volume) =>
      withVoxels(
        volume,
        raised(volume.voxels).map((value, at) => (fromTibia[at] < toFemur[at] ? value : volume.voxels[at])),
      ),
    )
    const found = find(scan)
    const lost = found.labels.voxels.filter((value, at) => truth.voxels[at] === 1 && value !== 1)
    expect(lost.length / truth.voxels.filter((value) => value === 1).length).toBeLessThan(0.05)
    expect(found.warnings).toEqual([expect.stringMatching(/worn away/)])
  })

  test('zeros that pad the corners of a turned scan get no label, and zeros in the marrow do', () => {
    const isPadding = (at) => Math.floor(at / nx) % ny < 0.3 * (at % nx)
    const voxels = image.voxels.map((value, at) => (isPadding(at) || at % 97 === 0 ? 0 : value))
    const truth = labels.voxels.map((value, at) => (isPadding(at) ? 0 : value))
    expect(dice(withVoxels(labels, truth), labels, 1)).toBeLessThan(0.95)
    const found = find(withVoxels(image, voxels)).labels
    expect(found.voxels.some((value, at) => value > 0 && isPadding(at))).toBe(false)
    expect(found.voxels.filter((value, at) => value > 0 && voxels[at] === 0).length).toBeGreaterThan(500)
    for (const label of [1, 3]) expect(dice(found, withVoxels(labels, truth), label)).toBeGreaterThan(0.95)
  })

  test('marrow that is zero up to the edge of the scan is labelled, though the rows run along the bones', () => {
    const voxels = image.voxels.map((value) => Math.max(0, value - 60))
    const [a, b, c] = image.voxelToLps.axes
    const upright = { dimensions: [ny, nx, nz], voxelToLps: { ...image.voxelToLps, axes: [b, a, c] } }
    const found = resampleNearest(find(resampleNearest(withVoxels(image, voxels), upright)).labels, image)
    for (const label of [1, 3]) expect(dice(found, labels, label)).toBeGreaterThan(0.92)
  })

  test('marks move the surface, and leave the rest', () => {
    const [wanted, unwanted] = [
      [0, -29, 58],
      [0, 6, -50],
    ]
    while (labels.voxels[offsetAt(image, wanted)] === 0) wanted[1]++
    while (labels.voxels[offsetAt(image, unwanted)] === 3) unwanted[1]++
    wanted[1] -= 3
    unwanted[1] -= 3
    const found = find(image, {
      guides: clicks(image, [
        [1, wanted],
        [7, unwanted],
      ]),
    })
    expect([wanted, unwanted].map((point) => found.labels.voxels[offsetAt(image, point)])).toEqual([1, 0])
    for (const label of [1, 3]) expect(dice(found.labels, labels, label)).toBeGreaterThan(0.95)
  })

  test('of two knees, none is chosen without a side or a click', () => {
    const both = twoKnees()
    const centreX = ({ placed }) => placed.fit[1].anchor.origin[0]
    expect(() => find(both)).toThrow(/two knees/)
    expect(centreX(find(both, { side: 'left' }))).toBeGreaterThan(100)
    expect(centreX(find(both, { guides: clicks(both, [[1, [0, 0, 25]]]) }))).toBeLessThan(20)
  })

  const random = seededRandom(1)
  test.for([
    [
      'noise',
      withVoxels(
        image,
        image.voxels.map(() => random()),
      ),
      /no knee was found/,
    ],
    [
      'a blank',
      withVoxels(
        image,
        image.voxels.map(() => 5),
      ),
      /blank/,
    ],
    ['a slab', slices(image, 10, 16), /only 18 mm across/],
    ['a third of a knee', slices(image, 0, 17), /too little/],
    ['a knee upside down', moved(image, scaling([1, 1, -1])), /no knee was found|fits this scan badly/],
    ['a file with no orientation', { ...image, orientationUnknown: true }, /how the patient lay/],
  ])('%s is refused, with the cause', ([, scan, message]) => expect(() => find(scan)).toThrow(message))
})

describe('cartilage', SLOW, () => {
  const segment = (scan, truth, parameters = {}) => {
    const { labels: bones, placed } = givenBones(compute, scan, truth, model)
    return { placed, ...segmentCartilage(compute, scan, bones, model, placed, kneeParameters.parse(parameters)) }
  }

  test('it follows from the bones, which stay as given, and its defect shows', () => {
    const result = segment(demo.image, demo.labels)
    for (const label of [1, 3, 5]) expect(dice(result.labels, demo.labels, label)).toBe(1)
    for (const label of [2, 4, 6]) expect(dice(result.labels, demo.labels, label)).toBeGreaterThan(0.9)
    const [medial, lateral] = measureKnee(compute, model, { ...demo.labels, ...result.labels }).compartments
    expect(medial.denudedAreaMm2).toBeGreaterThan(60)
    expect(lateral.denudedAreaMm2).toBeLessThan(20)
  })

  test('the prior is what tells it from other bright tissue', () => {
    const [without, full] = [['none'], undefined].map((primitives) =>
      dice(segment(image, labels, { primitives }).labels, labels, 2),
    )
    expect(full).toBeGreaterThan(without + 0.1)
  })

  test('part of a knee is accepted with warnings', () => {
    const [scan, truth] = [image, labels].map((volume) => slices(volume, 22, 32))
    const { labels: found, placed } = segment(scan, truth)
    expect(dice(found, truth, 2)).toBeGreaterThan(0.8)
    const warnings = measurementWarnings(scan, placed, measureKnee(compute, model, truth, placed)).join(' ')
    expect(warnings).toMatch(/only part of the knee.*lateral femur.*3\.0 mm apart/)
  })

  test('a side that the bones contradict is obeyed, with a warning', () => {
    expect(givenBones(compute, image, labels, model, 'right').warnings).toEqual([])
    const { placed, warnings } = givenBones(compute, image, labels, model, 'left')
    expect([sideOf(placed.fit), ...warnings]).toEqual(['left', expect.stringMatching(/other side/)])
  })

  test('bones that are numbered otherwise are refused', () => {
    const inOrder = { ...labels, voxels: labels.voxels.map((value) => [0, 1, 0, 2, 0, 3, 0][value]) }
    expect(() => givenBones(compute, image, inOrder, model)).toThrow(/label 3 is not shaped like a tibia/)
    const swapped = { ...labels, voxels: labels.voxels.map((value) => [0, 3, 0, 1, 0, 5, 0][value]) }
    expect(() => givenBones(compute, image, swapped, model)).toThrow(/not shaped like/)
  })

  test('a left knee measures as its mirror image does, and the compartments add up', () => {
    const [right, left] = [demo.labels, mirrored(demo.labels)].map((map) => measureKnee(compute, model, map))
    expect([right.side, left.side]).toEqual(['right', 'left'])
    for (const [index, { volumeMl, meanThicknessMm }] of right.compartments.entries()) {
      expect(left.compartments[index].volumeMl / volumeMl).toBeCloseTo(1, 1)
      expect(left.compartments[index].meanThicknessMm).toBeCloseTo(meanThicknessMm, 1)
    }
    const cartilage = demo.labels.voxels.filter((value) => value > 0 && value % 2 === 0)
    expect(right.compartments.reduce((sum, { volumeMl }) => sum + volumeMl, 0)).toBeCloseTo(
      (cartilage.length * 0.55 ** 2) / 1000,
      3,
    )
  })
})
