import { deflateSync, gzipSync } from 'node:zlib'
import { encode } from 'fast-png'
import { describe, expect, test } from 'vitest'
import { IDENTITY, scaling } from '../../../src/core/volume/affine.ts'
import { readLabelMap, readScan } from '../../../src/formats/read.ts'
import { scratchFolder } from '../../support/files.ts'
import { bytesOf, expectSameInWorld, loadAll, numbered, written } from '../../support/reading.ts'

const VOLUME = numbered({
  dimensions: [5, 3, 2],
  voxelToLps: {
    axes: [
      [0, 0.7, 0],
      [0, 0, -1.1],
      [2.5, 0, 0],
    ],
    origin: [-20, 14, 33],
  },
})
const RAW = bytesOf(VOLUME.voxels)
/** 16 x 8 pixels, saved by Pillow: 40 on the left and 200 on the right. */
const JPEG =
  '/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQH/wAALCAAIABABAREA/8QAFQABAQAAAAAAAAAAAAAAAAAACgv/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/9oACAEBAAA/ACfqgD//2Q=='
const file = (name, ...content) => written(scratchFolder(), name, ...content)
const lines = (fields, separator, end) =>
  Object.entries(fields)
    .flatMap(([name, value]) => (value === undefined ? [] : name + separator + value + end))
    .join('')

describe('NRRD', () => {
  const FIELDS = {
    type: 'unsigned short',
    dimension: 3,
    sizes: '5 3 2',
    space: 'left-posterior-superior',
    'space directions': '(0,0.7,0) (0,0,-1.1) (2.5,0,0)',
    'space origin': '(-20,14,33)',
    endian: 'little',
    encoding: 'raw',
  }
  const header = (fields, end = '\n') =>
    `NRRD0004${end}# a comment: ignored${end}${lines({ ...FIELDS, ...fields }, ': ', end)}${end}`

  test.for([
    ['raw', {}, RAW],
    [
      'RAS',
      { space: 'RAS', 'space directions': '( 0, -0.7, 0 ) (0,0,-1.1) (-2.5,0,0)', 'space origin': '(20,-14,33)' },
      RAW,
    ],
    [
      'centimetres',
      {
        'space units': '"cm" "cm" "cm"',
        'space directions': '(0,.07,0) (0,0,-.11) (.25,0,0)',
        'space origin': '(-2,1.4,3.3)',
      },
      RAW,
    ],
    ['big-endian', { endian: 'big' }, Buffer.from(RAW).swap16()],
    ['text', { encoding: 'ASCII' }, VOLUME.voxels.join(' \n')],
    [
      'gzip after skipped lines',
      { encoding: 'gzip', 'line skip': 2 },
      Buffer.concat([Buffer.from('a\nb\n'), gzipSync(RAW)]),
    ],
    ['at the end', { 'byte skip': -1 }, Buffer.concat([Buffer.alloc(7), RAW])],
    ['at the end of gzip', { encoding: 'gz', 'byte skip': -1 }, gzipSync(Buffer.concat([Buffer.alloc(7), RAW]))],
  ])('%s', async ([, fields, data]) => {
    for (const end of ['\n', '\r\n'])
      expectSameInWorld((await readScan({ path: file('a.nrrd', header(fields, end), data) })).volume, VOLUME)
  })

  test('a list axis gives volumes, before the axes of space or after them', async () => {
    const second = { ...VOLUME, voxels: VOLUME.voxels.toReversed() }
    const together = Uint16Array.from([...VOLUME.voxels].flatMap((value, at) => [value, second.voxels[at]]))
    for (const path of [
      file('a.nrrd', header({ sizes: '2 5 3 2', 'space directions': `none ${FIELDS['space directions']}` }), together),
      file(
        'a.nrrd',
        header({ sizes: '5 3 2 2', 'space directions': `${FIELDS['space directions']} none` }),
        RAW,
        second.voxels,
      ),
    ]) {
      expectSameInWorld((await loadAll(path))[1].volume, second)
    }
  })

  test('with no space, the orientation is unknown', async () => {
    const path = file(
      'a.nrrd',
      header({ space: undefined, 'space directions': undefined, 'space origin': undefined, spacings: '1 2 3' }),
      RAW,
    )
    expect(await readScan({ path })).toMatchObject({
      orientationUnknown: true,
      volume: { voxelToLps: scaling([1, 2, 3]) },
    })
  })
})

describe('MetaImage', () => {
  const header = (fields) =>
    lines(
      {
        NDims: 3,
        DimSize: '5 3 2',
        ElementType: 'MET_USHORT',
        ElementSpacing: '0.7 1.1 2.5',
        TransformMatrix: '0 1 0 0 0 -1 1 0 0',
        Offset: '-20 14 33',
        ...fields,
        ElementDataFile: 'LOCAL',
      },
      ' = ',
      '\r\n',
    )

  test.for([
    ['raw', {}, RAW],
    ['big-endian', { BinaryDataByteOrderMSB: 'True' }, Buffer.from(RAW).swap16()],
    ['compressed', { CompressedData: 'True' }, deflateSync(RAW)],
  ])('%s', async ([, fields, data]) =>
    expectSameInWorld((await readScan({ path: file('a.mha', header(fields), data) })).volume, VOLUME),
  )
})

describe('PNG', () => {
  const png = (image) => ({ path: file('a.png', encode({ width: 3, height: 2, channels: 1, ...image })) })
  const valuesOf = async (image) => [...(await readScan(png(image))).volume.voxels]
  const MASK = [0, 1, 1, 0, 0, 1]

  test('the first axis is the column, and 16 bits are kept', async () => {
    const { volume } = await readScan(png({ depth: 16, data: Uint16Array.of(1, 2, 3, 4, 5, 60_000) }))
    expect(volume).toEqual({
      dimensions: [3, 2, 1],
      voxelToLps: IDENTITY,
      orientationUnknown: true,
      voxels: Uint16Array.of(1, 2, 3, 4, 5, 60_000),
    })
  })

  test('a black and white mask is 0 and 1, however it was saved', async () => {
    const each = (pixel) => Uint8Array.from(MASK.flatMap((bit) => pixel(255 * bit)))
    expect(await valuesOf({ data: each((value) => value) })).toEqual(MASK)
    expect(await valuesOf({ channels: 3, data: each((value) => [value, value, value]) })).toEqual(MASK)
    expect(await valuesOf({ channels: 4, data: each((value) => [255, 255, 255, value]) })).toEqual(MASK)
    expect(await valuesOf({ depth: 1, data: Uint8Array.of(0b0110_0000, 0b0010_0000) })).toEqual(MASK)
    expect(
      await valuesOf({
        data: Uint8Array.from(MASK),
        palette: [
          [0, 0, 0],
          [255, 255, 255],
        ],
      }),
    ).toEqual(MASK)
  })

  test('a few palette colours are labels by their index', async () => {
    expect(
      await valuesOf({
        data: Uint8Array.of(0, 1, 2, 2, 1, 0),
        palette: [
          [0, 0, 0],
          [128, 0, 0],
          [0, 128, 0],
        ],
      }),
    ).toEqual([0, 1, 2, 2, 1, 0])
  })

  test('as a mask, it takes the geometry of a flat image of its size', async () => {
    const image = { dimensions: [3, 2, 1], voxelToLps: scaling([0.2, 0.2, 1]), orientationUnknown: true }
    const { map, warnings } = await readLabelMap(png({ data: Uint8Array.from(MASK) }), { volume: image })
    expect([map.voxelToLps, warnings.join()]).toEqual([image.voxelToLps, expect.stringMatching(/pixel by pixel/)])
  })
})

test('a JPEG is read as grey, and refused as a mask', async () => {
  const path = file('a.jpg', Buffer.from(JPEG, 'base64'))
  const { volume } = await readScan({ path })
  expect([volume.dimensions, volume.voxels[0], volume.voxels[15]]).toEqual([[16, 8, 1], 40, 200])
  await expect(readLabelMap({ path })).rejects.toThrow(/lossy compression/)
  await expect(readScan({ path }, { volume })).rejects.toThrow(/cannot be a mask/)
})

test('an older MATLAB file says how to save it', () =>
  expect(readScan({ path: file('a.mat', 'MATLAB 5.0 MAT-file'.padEnd(200)) })).rejects.toThrow(/-v7\.3/))
