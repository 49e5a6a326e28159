import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { compose, rotation, scaling } from '../../../src/core/volume/affine.ts'
import { spacingMm } from '../../../src/core/volume/volume.ts'
import { writeNifti } from '../../../src/formats/nifti/write.ts'
import { readScan } from '../../../src/formats/read.ts'
import { readMask } from '../../../src/native-worker/segmentation/inputs.ts'
import { imagesOf, writeImages } from '../../support/dicom.ts'
import { scratchFolder } from '../../support/files.ts'
import { bytesOf, expectNear, expectSameInWorld, loadAll, numbered, written } from '../../support/reading.ts'
import { anyGrid, randomMask, SEEDED, UNEVEN_GRID } from '../../support/volumes.ts'

const VOLUME = numbered(UNEVEN_GRID)
/** Offsets in nifti1.h. */
const AT = {
  dim: 40,
  datatype: 70,
  pixdim: 76,
  voxOffset: 108,
  slope: 112,
  units: 123,
  qform: 252,
  sform: 254,
  srow: 280,
  magic: 344,
}

async function encoded(volume = VOLUME) {
  const path = join(scratchFolder(), 'plain.nii')
  await writeNifti(path, volume)
  return readFileSync(path)
}

async function edited(edit, volume = VOLUME) {
  const bytes = await encoded(volume)
  edit(bytes)
  return bytes
}

const read = (name, ...content) => readScan({ path: written(scratchFolder(), name, ...content) })

test('any grid survives, and the qform alone gives the same geometry as the sform', () =>
  fc.assert(
    fc.asyncProperty(anyGrid(), async (grid) => {
      for (const form of [AT.qform, AT.sform]) {
        const { volume, warnings } = await read(
          'a.nii',
          await edited((bytes) => bytes.writeInt16LE(0, form), numbered(grid)),
        )
        expectSameInWorld(volume, numbered(grid))
        expect(warnings).toEqual([])
      }
    }),
    SEEDED,
  ))

test('a sagittal scan has slice k at k times the third column, and its pixels are not transposed', async () => {
  const srows = [0, 0, -3.5, 40, -0.7, 0, 0, 50, 0, -0.8, 0, 60]
  const bytes = await edited((bytes) =>
    bytes.fill(0, AT.qform, AT.sform).set(bytesOf(Float32Array.from(srows)), AT.srow),
  )
  const { axes, origin } = (await read('a.nii', bytes)).volume.voxelToLps
  expectNear([...axes.flat(), ...origin], [0, 0.7, 0, 0, 0, -0.8, 3.5, 0, 0, -40, -50, 60], 1e-6)
})

test('a mask stored head first lands rightly on a series of the same dimensions', async () => {
  const mask = randomMask(UNEVEN_GRID, 1, 0.3)
  const { volume } = await readScan({ path: writeImages(scratchFolder(), imagesOf(VOLUME)) })
  const flipped = {
    ...UNEVEN_GRID,
    voxelToLps: compose(UNEVEN_GRID.voxelToLps, scaling([1, 1, -1], [0, 0, 6])),
    voxels: mask.voxels.map((_, at) => mask.voxels[(at % 117) + 117 * (6 - Math.floor(at / 117))]),
  }
  const placed = await readMask({ path: written(scratchFolder(), 'mask.nii', await encoded(flipped)) }, { volume })
  expect(placed.mask.voxels).toEqual(mask.voxels)
})

test('a sheared grid gets no qform, and half turns get a right one', async () => {
  const sheared = {
    ...VOLUME,
    voxelToLps: {
      axes: [
        [1, 0, 0],
        [0, 1, 0],
        [0, 1, 2],
      ],
      origin: [0, 0, 0],
    },
  }
  expect((await encoded(sheared)).readInt16LE(AT.qform)).toBe(0)
  for (const radians of [
    [Math.PI, 0, 0],
    [0, Math.PI, 0],
    [0, 0, Math.PI],
    [0, 0, 0],
  ]) {
    const turned = { ...VOLUME, voxelToLps: compose(rotation(radians), VOLUME.voxelToLps) }
    expectSameInWorld(
      (await read('a.nii', await edited((bytes) => bytes.writeInt16LE(0, AT.sform), turned))).volume,
      turned,
    )
  }
})

test('the sform wins over a qform with a higher code, and a mirrored one is named', async () => {
  const { volume, warnings } = await read(
    'a.nii',
    await edited((bytes) => [bytes.writeInt16LE(2, AT.qform), bytes.writeFloatLE(-1, AT.pixdim)]),
  )
  expectSameInWorld(volume, VOLUME)
  expect(warnings.join()).toMatch(/mirror images/)
  expectSameInWorld((await read('a.nii', await edited((bytes) => bytes.fill(0, AT.srow, AT.srow + 48)))).volume, VOLUME)
})

test('an unknown orientation is said, and stays unknown when written', async () => {
  const bare = await read('a.nii', await edited((bytes) => bytes.fill(0, AT.qform, AT.sform + 2)))
  expect(bare.warnings.join()).toMatch(/left and right are not known/)
  expect((await encoded(bare.volume)).readInt32LE(AT.qform)).toBe(0)
  for (const volume of [bare.volume, { ...VOLUME, orientationUnknown: true }]) {
    const again = await read('a.nii', await encoded(volume))
    expect(again.orientationUnknown).toBe(true)
    expectSameInWorld(again.volume, volume)
  }
})

test('lengths become millimetres, unless the unit cannot be meant', async () => {
  const inUnits = async (code, volume) =>
    spacingMm((await read('a.nii', await edited((bytes) => (bytes[AT.units] = code), volume))).volume)
  expectNear(await inUnits(1, { ...VOLUME, voxelToLps: scaling([0.0007, 0.0011, 0.0025]) }), [0.7, 1.1, 2.5], 1e-6)
  expectNear(await inUnits(3, { ...VOLUME, voxelToLps: scaling([700, 1100, 2500]) }), [0.7, 1.1, 2.5], 1e-6)
  expectNear(await inUnits(1, VOLUME), [0.7, 1.1, 2.5], 1e-6)
})

test.for([
  [256, Int8Array.of(-3, 4)],
  [8, Int32Array.of(-70_000, 4)],
  [768, Uint32Array.of(3, 40_000)],
  [1024, BigInt64Array.of(-3n, 4n)],
  [64, Float64Array.of(NaN, 0.5)],
])('voxel type %i is read', async ([code, values]) => {
  const header = await edited(
    (bytes) => bytes.writeInt16LE(code, AT.datatype),
    numbered({ ...UNEVEN_GRID, dimensions: [2, 1, 1] }),
  )
  expect([...(await read('a.nii', header.subarray(0, 352), values)).volume.voxels]).toEqual([...values].map(Number))
})

test('a pair of files opens from either half, and its time points are volumes', async () => {
  const header = await edited((bytes) => {
    bytes.set(bytesOf(Int16Array.of(4, 13, 9, 7, 2)), AT.dim)
    bytes.writeFloatLE(0, AT.voxOffset)
    bytes.writeFloatLE(NaN, AT.slope)
    bytes.write('ni1', AT.magic)
  })
  const folder = scratchFolder()
  const later = { ...VOLUME, voxels: VOLUME.voxels.toReversed() }
  const paths = [
    written(folder, 'A.HDR', header.subarray(0, 348)),
    written(folder, 'a.img.gz', gzipSync(Buffer.concat([VOLUME, later].map(({ voxels }) => bytesOf(voxels))))),
  ]
  for (const path of [...paths, folder]) {
    const scans = await loadAll(path)
    for (const [index, expected] of [VOLUME, later].entries()) expectSameInWorld(scans[index].volume, expected)
  }
})

test('a volume of many blocks is one sound gzip stream', async () => {
  const volume = randomMask({ ...UNEVEN_GRID, dimensions: [170, 150, 130] }, 1, 0.1)
  const path = join(scratchFolder(), 'a.nii.gz')
  await writeNifti(path, volume)
  expect(gunzipSync(readFileSync(path)).equals(await encoded(volume))).toBe(true)
})

test('broken files are refused with their name and the cause', async () => {
  const plain = await encoded()
  const packed = gzipSync(plain)
  const sized = (...dim) => edited((bytes) => bytes.set(bytesOf(Int16Array.from(dim)), AT.dim))
  for (const [content, cause] of [
    ['', /is empty/],
    ['not an image\n'.repeat(99), /is not an image/],
    [plain.subarray(0, 200), /header is cut short/],
    [plain.subarray(0, -1), /cut short/],
    [packed.subarray(0, -200), /cut short/],
    [Buffer.from(packed).fill(1, packed.length - 8, packed.length - 4), /damaged/],
    [await sized(3, 30000, 30000, 30000), /more than the limit of 524,288,000/],
    [gzipSync(await sized(4, 512, 512, 512, 100)), /limit of 4 GiB/],
    [gzipSync(await sized(3, 512, 512, 512)), /cut short/],
    [await sized(3, 13, -9, 7), /impossible size/],
    [gzipSync(Buffer.concat([plain, Buffer.alloc(1 << 24)])), /more data than its header allows/],
  ]) {
    const path = written(scratchFolder(), 'bad.nii.gz', content)
    const { message } = await loadAll(path).catch((error) => error)
    expect([message.startsWith(path), message]).toEqual([true, expect.stringMatching(cause)])
  }
})
