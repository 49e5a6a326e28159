import { dirname } from 'node:path'
import type { Attributes } from './attributes.ts'
import { frameGeometry, framesOf, type Frame, type FrameGeometry } from './frames.ts'
import { readMosaic } from './mosaic.ts'
import type { DicomFile } from './parse.ts'
import { pixelsOf, type Pixels } from './pixels.ts'

/** What the slices of one file share. */
export interface DicomImage {
  path: string
  sopClassUid: string
  sopInstanceUid: string
  pixels: Pixels
  invertedDisplay: boolean
  lossy: boolean
  warnings: string[]
  orientationUnknown?: boolean
}

/** What may tell apart slices that lie in the same place. */
export type Traits = ReturnType<typeof traitsOf> & { file?: string; folder: string }

/** A single-frame image, a frame, or a tile of a mosaic. */
export interface Slice extends FrameGeometry {
  image: DicomImage
  frame: number
  columns: number
  rows: number
  /** The offset of its first pixel in a mosaic. */
  tileStart?: number
  slope: number
  intercept: number
  traits: Traits
  /** Sorts it in time, where nothing better does. */
  order: number[]
}

export function slicesOf(file: DicomFile): Slice[] {
  const { attributes, sopClassUid, body } = file
  const pixels = pixelsOf(file)
  const image: DicomImage = {
    path: body.path,
    sopClassUid,
    sopInstanceUid: attributes.code('SOPInstanceUID'),
    pixels,
    invertedDisplay: attributes.code('PhotometricInterpretation') === 'MONOCHROME1',
    lossy: attributes.code('LossyImageCompression') === '01',
    warnings: [],
  }
  if (image.lossy) image.warnings.push('The images were compressed with loss, which has changed their values.')
  if (attributes.element('ModalityLUTSequence'))
    image.warnings.push('The values are as stored: their lookup table was not applied.')

  const frames = framesOf(attributes, pixels.frames)
  const slices = frames.map((frame, index): Slice => {
    const rescale =
      [frame('PixelValueTransformationSequence'), attributes].find((set) => set.element('RescaleSlope')) ?? attributes
    return {
      ...frameGeometry(attributes, frame, index),
      image,
      frame: index,
      columns: pixels.columns,
      rows: pixels.rows,
      slope: rescale.number('RescaleSlope') || attributes.number('DoseGridScaling') || 1,
      intercept: rescale.number('RescaleIntercept') ?? 0,
      traits: {
        ...traitsOf(attributes, frame),
        file: frames.length > 1 ? body.path : undefined,
        folder: dirname(body.path),
      },
      order: [
        attributes.number('InstanceNumber') ?? 0,
        ...frame('FrameContentSequence').binaries('DimensionIndexValues', 'uint32'),
        index,
        attributes.number('AcquisitionTime') ?? 0,
      ],
    }
  })
  return slices.length === 1 ? tilesOf(slices[0], attributes) : slices
}

function tilesOf(whole: Slice, attributes: Attributes): Slice[] {
  const mosaic = readMosaic(attributes, whole, whole.columns, whole.rows)
  if (!mosaic) return [whole]
  const { across, columns, rows, positionsLps, guessed } = mosaic
  const orientation = attributes.numbers('ImageOrientationPatient')
  if (guessed) {
    whole.image.orientationUnknown = true
    whole.image.warnings.push(
      "The mosaic's private header, which gives the order of its slices, is gone: it may be mirrored.",
    )
  }
  return positionsLps.map((positionLps, tile) => ({
    ...whole,
    columns,
    rows,
    located: whole.calibrated && orientation.length === 6,
    plane: { ...whole.plane, positionLps, ...(orientation.length === 6 && { orientation }) },
    tileStart: (tile % across) * columns + Math.floor(tile / across) * rows * whole.columns,
    traits: { ...whole.traits, file: whole.image.path },
  }))
}

function traitsOf(file: Attributes, frame: Frame) {
  const content = frame('FrameContentSequence')
  const kind = frame('MRImageFrameTypeSequence')
  // GE tells magnitude from phase only in a private attribute.
  const component = file.code('Manufacturer').startsWith('GE')
    ? file.binary(file.privateTag('0043', 'GEMS_PARM_01', '2f'), 'int16')
    : kind.code('ComplexImageComponent')
  return {
    echoMs: frame('MREchoSequence').binary('EffectiveEchoTime', 'double') ?? file.number('EchoTime'),
    echo: file.number('EchoNumbers'),
    type: `${kind.code('FrameType') || file.code('ImageType')} ${component ?? ''}`.trim(),
    inversionMs: file.number('InversionTime'),
    time: content.binary('TemporalPositionIndex', 'uint32') ?? file.number('TemporalPositionIdentifier'),
    stack: content.code('StackID'),
    acquisition: file.number('AcquisitionNumber'),
    bValue: frame('MRDiffusionSequence').binary('DiffusionBValue', 'double'),
    triggerMs: file.number('TriggerTime'),
  }
}
