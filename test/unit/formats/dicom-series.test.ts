import { deflateRawSync } from 'node:zlib'
import startOpenJph from '@cornerstonejs/codec-openjph/wasmjs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { compose, rotation, scaling, transformPoint } from '../../../src/core/volume/affine.ts'
import { orientationCode } from '../../../src/core/volume/orientation.ts'
import { indexOfOffset, spacingMm } from '../../../src/core/volume/volume.ts'
import { readScan } from '../../../src/formats/read.ts'
import { readImage } from '../../../src/native-worker/segmentation/inputs.ts'
import { encodeDicom, encodeElements, imagesOf, writeImages } from '../../support/dicom.ts'
import { scratchFolder } from '../../support/files.ts'
import { bytesOf, expectNear, expectSameInWorld, loadAll, numbered, written } from '../../support/reading.ts'
import { anyGrid, SEEDED, UNEVEN_GRID, volumeOf } from '../../support/volumes.ts'

const VOLUME = numbered(UNEVEN_GRID)
const folderOf = (images) => writeImages(scratchFolder(), images)
const read = (images) => readScan({ path: folderOf(images) })
const sliceOf = ({ voxels, dimensions: [nx, ny] }, k) => [...voxels.subarray(k * nx * ny, (k + 1) * nx * ny)]
const atDepths = (depths) =>
  imagesOf(numbered({ ...UNEVEN_GRID, dimensions: [13, 9, depths.length] })).map((image, k) => ({
    ...image,
    ImagePositionPatient: [-20, 14, depths[k]],
  }))
const plus = (amount) => ({ ...VOLUME, voxels: VOLUME.voxels.map((value) => value + amount) })
const renumbered = (images) =>
  images.map((image, at) => ({ ...image, SOPInstanceUID: `2.25.2.${at}`, InstanceNumber: at + 1 }))

describe('geometry', () => {
  test('any grid comes back in place, whatever the order of files and with no instance numbers', () =>
    fc.assert(
      fc.asyncProperty(anyGrid(2, 8), fc.nat(), async (grid, turn) => {
        const images = imagesOf(numbered(grid), { InstanceNumber: undefined })
        const { volume, warnings } = await read(
          images.map((_, at) => images[(turn + images.length - at) % images.length]),
        )
        expectSameInWorld(volume, numbered(grid))
        expect(warnings).toEqual([])
      }),
      SEEDED,
    ))

  test('PixelSpacing is between rows, then between columns', async () => {
    const { volume } = await read(imagesOf(VOLUME, { PixelSpacing: '0.8\\0.7' }))
    expectNear(spacingMm(volume), [0.7, 0.8, 2.5], 1e-9)
  })

  test('a scan at 45 degrees keeps its exact axes, and each gets a name of its own', async () => {
    const grid = { ...UNEVEN_GRID, voxelToLps: compose(rotation([Math.PI / 4, 0, 0]), UNEVEN_GRID.voxelToLps) }
    const { volume } = await read(imagesOf(numbered(grid)))
    expectSameInWorld(volume, numbered(grid))
    expect(orientationCode(volume)).toMatch(/^L([AP][SI]|[SI][AP])$/)
  })

  test('jitter is accepted, and a hole is named, left blank, and needs consent', async () => {
    const depths = [0, 1.601, 3.2, 4.799, 6.4, 188.8, 190.401, 192]
    expect((await read(atDepths(depths.slice(0, 5)))).warnings).toEqual([])
    const path = folderOf(atDepths(depths))
    const { volume, gaps } = await readImage({ path }, true)
    expect(gaps).toEqual([
      expect.stringMatching(/113 slices are missing after slice 5, at \(-20, 14, 6.4\).* 182.4 mm gap.* 1.6 mm/),
    ])
    expectNear(spacingMm(volume), [0.7, 1.1, 1.6], 1e-6)
    expect(sliceOf(volume, 118)).toEqual([...atDepths(depths)[5].PixelData])
    expect(new Set(sliceOf(volume, 60)).size).toBe(1)
    await expect(readImage({ path })).rejects.toThrow(/--accept-gaps/)
  })

  test('one position twice and another missing are both reported', async () => {
    const { warnings, volume } = await read(atDepths([0, 2, 2, 4, 8, 10, 12]))
    expect(warnings).toEqual([
      expect.stringMatching(/slice at \(-20, 14, 2\) mm LPS is doubled/),
      expect.stringMatching(/A slice is missing after slice 3, at \(-20, 14, 4\)/),
    ])
    expect(sliceOf(volume, 1)).toEqual(sliceOf(VOLUME, 1))
  })

  test('two missing slices with one between them are two gaps, but a change of protocol is none', async () => {
    expect((await read(atDepths([0, 3, 6, 12, 18, 21, 24]))).gaps).toHaveLength(2)
    const numberedInFull = atDepths([...Array(12).keys()]).filter((_, k) => ![6, 8, 10].includes(k))
    expect((await read(numberedInFull)).gaps).toHaveLength(3)
    const { gaps, warnings } = await read(atDepths([0, 5, 10, 15, 20, 30, 40, 50]))
    expect([gaps, warnings]).toEqual([[], [expect.stringMatching(/uneven slice spacing \(5 and 10 mm\)/)]])
  })

  test('a wild position is refused, not padded', () =>
    expect(read(atDepths([0, 1, 2, 1e6]))).rejects.toThrow(/limit of 32,767/))

  test('a tilted, uneven scan of a linear ramp is that ramp, on perpendicular axes', async () => {
    const ramp = ([x, y, z]) => 3000 + 20 * x + 30 * y + 40 * z
    const tilt = compose(rotation([0.3, 0, 0]), scaling([0.7, 1.1, 1]))
    const images = [0, 2, 4, 7, 10, 13].flatMap((z) => {
      const grid = { dimensions: [13, 29, 1], voxelToLps: { ...tilt, origin: [0, 0, z] } }
      return imagesOf(volumeOf(grid, Uint16Array, (index) => Math.round(ramp(transformPoint(grid.voxelToLps, index)))))
    })
    const { volume, warnings } = await read(renumbered(images))
    expect(warnings.join()).toMatch(/gantry tilt of 17.2 degrees.*uneven slice spacing/)
    const errors = [...volume.voxels].flatMap((value, offset) => {
      const index = indexOfOffset(volume, offset)
      const inside = index[1] > 4 && index[1] < 28 && index[2] < volume.dimensions[2] - 1
      return inside ? Math.abs(value - ramp(transformPoint(volume.voxelToLps, index))) : []
    })
    expect(errors.length).toBeGreaterThan(1000)
    expect(Math.max(...errors)).toBeLessThan(1.1)
  })

  test('frames with one position between them follow GridFrameOffsetVector', async () => {
    const [first] = imagesOf(VOLUME)
    const offsets = Array.from({ length: 7 }, (_, k) => 2.5 * k)
    const { volume } = await read([
      { ...first, NumberOfFrames: 7, GridFrameOffsetVector: offsets, PixelData: VOLUME.voxels },
    ])
    expectSameInWorld(volume, VOLUME)
  })
})

describe('values', () => {
  test('each slice has its own slope and intercept', async () => {
    const images = imagesOf(VOLUME).map((image, k) => ({
      ...image,
      RescaleSlope: 0.001 * (k + 1),
      RescaleIntercept: k % 2 ? -5 : undefined,
    }))
    const expected = [...VOLUME.voxels].map((value, at) => {
      const k = Math.floor(at / 117)
      return value * 0.001 * (k + 1) - 5 * (k % 2)
    })
    expectNear((await read(images)).volume.voxels, expected, 1e-5)
  })

  test('whole numbers that outgrow 16 bits are kept', async () => {
    const { volume } = await read(imagesOf(VOLUME, { RescaleSlope: 100, RescaleIntercept: -1024 }))
    expect([...volume.voxels]).toEqual([...VOLUME.voxels].map((value) => 100 * value - 1024))
  })

  test('bits above BitsStored are dropped, and the sign is extended', async () => {
    const image = {
      ...imagesOf(VOLUME)[0],
      Columns: 3,
      Rows: 1,
      BitsStored: 12,
      PixelData: Uint16Array.of(0x8005, 0x0fff, 7),
    }
    expect([...(await read([image])).volume.voxels]).toEqual([5, 4095, 7])
    expect([...(await read([{ ...image, PixelRepresentation: 1 }])).volume.voxels]).toEqual([5, -1, 7])
  })

  test('files with no preamble, a wrong syntax, deflation or an extended offset table are read', async () => {
    const [image] = imagesOf(VOLUME)
    const metaOf = (TransferSyntaxUID) => encodeDicom({ TransferSyntaxUID })
    const encapsulated = {
      TransferSyntaxUID: '1.2.840.10008.1.2.1.98',
      '7fe00001 OV': new Uint8Array(8),
      PixelData: [Buffer.from(image.PixelData.slice().buffer)],
    }
    for (const parts of [
      [encodeElements(image, true)],
      [encodeDicom(image).subarray(132)],
      [metaOf('1.2.840.10008.1.2.1'), encodeElements(image, true)],
      [metaOf('1.2.840.10008.1.2.1.99'), deflateRawSync(encodeElements(image))],
      [encodeDicom({ ...image, ...encapsulated })],
      [encodeDicom({ ...image, '00291010 OB': new Uint8Array(300_000) })],
    ]) {
      const { volume } = await readScan({ path: written(scratchFolder(), 'image', ...parts) })
      expect([...volume.voxels]).toEqual(sliceOf(VOLUME, 0))
    }
  })

  test('high-throughput JPEG 2000 is read, in several fragments', async () => {
    const [image] = imagesOf(VOLUME)
    const encoder = new (await startOpenJph()).HTJ2KEncoder()
    const frame = {
      width: 13,
      height: 9,
      bitsPerSample: 16,
      componentCount: 1,
      isSigned: false,
      isUsingColorTransform: false,
    }
    encoder.getDecodedBuffer(frame).set(bytesOf(image.PixelData))
    encoder.encode()
    const stream = Buffer.from(encoder.getEncodedBuffer())
    const PixelData = [stream.subarray(0, 50), stream.subarray(50)]
    const { volume } = await read([{ ...image, TransferSyntaxUID: '1.2.840.10008.1.2.4.201', PixelData }])
    expect([...volume.voxels]).toEqual(sliceOf(VOLUME, 0))
  })

  test('a slice that cannot be decoded becomes a named gap', async () => {
    const images = imagesOf(VOLUME)
    images[3] = { ...images[3], TransferSyntaxUID: '1.2.840.10008.1.2.5', PixelData: [Buffer.alloc(100)] }
    const { warnings, gaps, volume } = await read(images)
    expect([warnings[0], gaps.length]).toEqual([expect.stringMatching(/\(-20, 14, 40.5\).*left out.*damaged/), 1])
    expect(sliceOf(volume, 4)).toEqual(sliceOf(VOLUME, 4))
  })
})

describe('splitting', () => {
  const expectVolumes = async (images, names) => {
    const scans = await loadAll(folderOf(images))
    expect(scans.map(({ name }) => name)).toEqual(names.map((name) => `series-7${name}`))
    scans.forEach(({ volume }, index) => expectSameInWorld(volume, plus(1000 * index)))
  }

  test.for([
    ['EchoTime', 'echo'],
    ['TemporalPositionIdentifier', 'time'],
    ['AcquisitionNumber', 'acquisition'],
    ['InversionTime', 'inversion'],
  ])('%s separates volumes, in its own order', ([keyword, word]) =>
    expectVolumes(renumbered([1, 0].flatMap((n) => imagesOf(plus(1000 * n), { [keyword]: 9 + n }))), [
      `-${word}-1`,
      `-${word}-2`,
    ]),
  )

  test('repeats that only their numbers tell apart are time points, slice by slice or volume by volume', async () => {
    const repeats = [0, 1, 2].map((n) =>
      imagesOf(plus(1000 * n)).map((image, k) => ({ ...image, TriggerTime: 50 * (k % 3) })),
    )
    const names = ['-time-1', '-time-2', '-time-3']
    await expectVolumes(renumbered(repeats.flat()).toReversed(), names)
    await expectVolumes(renumbered(repeats[0].flatMap((_, k) => repeats.map((images) => images[k]))), names)
    const ragged = await loadAll(folderOf(renumbered(repeats.flat()).toSpliced(2, 1)))
    expect(ragged[0].warnings.join()).toMatch(/may be mixed up/)
  })

  test('interleaved acquisitions are one volume, even with a slice missing', async () => {
    const images = imagesOf(VOLUME).map((image, k) => ({ ...image, AcquisitionNumber: 1 + (k % 2) }))
    await expectVolumes(images, [''])
    expect((await read(images.toSpliced(5, 1))).gaps).toHaveLength(1)
  })

  test('acquisitions that start a little apart are not shuffled into one volume', async () => {
    const second = imagesOf(
      { ...VOLUME, voxelToLps: scaling([0.7, 1.1, 2.5], [-20, 14, 33.7]) },
      { AcquisitionNumber: 2 },
    )
    const scans = await loadAll(folderOf(renumbered([...imagesOf(VOLUME, { AcquisitionNumber: 1 }), ...second])))
    expect(scans.map(({ volume, warnings }) => [volume.dimensions, warnings])).toEqual([
      [[13, 9, 7], []],
      [[13, 9, 7], []],
    ])
  })

  test('a localiser is split off, and the rest is what gets read', async () => {
    const [scout] = imagesOf(VOLUME, { ImageOrientationPatient: [0, 1, 0, 0, 0, -1] })
    const { volume, warnings } = await read(renumbered([scout, ...imagesOf(VOLUME)]))
    expectSameInWorld(volume, VOLUME)
    expect(warnings.join()).toMatch(/differ in orientation.*series-7-part-2 is the only full image/)
  })

  test('an anonymiser that gave every image one UID loses no slice', () =>
    expectVolumes(imagesOf(VOLUME, { SOPInstanceUID: '1.2' }), ['']))
})
