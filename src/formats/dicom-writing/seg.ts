import type { SurveyedMap } from '../../core/metrics/alignment.ts'
import { VERSION } from '../../core/version.ts'
import { determinant } from '../../core/volume/affine.ts'
import { codesOf, KNEE, SIDE_CODES } from '../../core/volume/anatomy-codes.ts'
import { isKnee } from '../../core/volume/label-tables.ts'
import type { Label } from '../../core/volume/labels.ts'
import { statementOf } from '../../core/volume/statement.ts'
import { spacingMm } from '../../core/volume/volume.ts'
import { hexToDicomLab } from '../dicom/colour.ts'
import { planeOf } from '../dicom/plane.ts'
import { SOP_CLASS, TRANSFER_SYNTAX } from '../dicom/uids.ts'
import type { DicomHeaders } from '../scan.ts'
import {
  algorithmType,
  codeItem,
  commonModules,
  decimals,
  encodeDataset,
  imageItem,
  instanceItems,
  newUid,
  shortText,
  type Dataset,
} from './dataset.ts'
import { sourcePlanes, type SourcePlane } from './source-planes.ts'

interface Frame {
  label: number
  segment: number
  k: number
}

const SEGMENT_DIMENSION = { DimensionIndexPointer: 0x0062000b, FunctionalGroupPointer: 0x0062000a }
const POSITION_DIMENSION = { DimensionIndexPointer: 0x00200032, FunctionalGroupPointer: 0x00209113 }
const SOURCE_IMAGE = codeItem({
  scheme: 'DCM',
  value: '121322',
  meaning: 'Source image for image processing operation',
})
const SEGMENTATION = codeItem({ scheme: 'DCM', value: '113076', meaning: 'Segmentation' })

/** A binary DICOM Segmentation of a map on the source's grid, with a frame per label and slice within its extent. */
export function encodeSeg(map: SurveyedMap, source: DicomHeaders, lossySource = false): Uint8Array {
  const [columns, rows, slices] = map.dimensions
  const labels = map.labels.filter(({ value }) => map.regions.has(value))
  // Positions are counted along the normal of the image plane, which the third axis may run against.
  const positionIndex = (k: number): number => (determinant(map.voxelToLps) > 0 ? k + 1 : slices - k)
  const frames = labels.flatMap(({ value }, index): Frame[] => {
    const { start, end } = map.regions.get(value)!
    return Array.from({ length: end[2] - start[2] }, (_, at) => ({
      label: value,
      segment: index + 1,
      k: start[2] + at,
    })).sort((a, b) => positionIndex(a.k) - positionIndex(b.k))
  })
  const planes = sourcePlanes(map, source)
  const { orientation, pixelSpacing } = planeOf(map, 0)
  const stepMm = decimals([spacingMm(map)[2]])
  const organisation = { DimensionOrganizationUID: newUid() }
  const common = commonModules(source, map)
  const dataset: Dataset = {
    ...common,
    SOPClassUID: SOP_CLASS.segmentation,
    Modality: 'SEG',
    BodyPartExamined: isKnee(labels) ? 'KNEE' : undefined,
    ImageType: ['DERIVED', 'PRIMARY'],
    ContentDate: common.SeriesDate,
    ContentTime: common.SeriesTime,
    ContentLabel: 'SEGMENTATION',
    ContentDescription: statementOf(map),
    ContentCreatorName: '',
    SamplesPerPixel: 1,
    PhotometricInterpretation: 'MONOCHROME2',
    PixelRepresentation: 0,
    BitsAllocated: 1,
    BitsStored: 1,
    HighBit: 0,
    LossyImageCompression: lossySource ? '01' : '00',
    SegmentationType: 'BINARY',
    SegmentsOverlap: 'NO',
    Rows: rows,
    Columns: columns,
    NumberOfFrames: frames.length,
    SegmentSequence: labels.map((label, index) => segmentItem(map, label, index + 1)),
    DimensionOrganizationSequence: [organisation],
    DimensionIndexSequence: [SEGMENT_DIMENSION, POSITION_DIMENSION].map((dimension) => ({
      ...organisation,
      ...dimension,
    })),
    ReferencedSeriesSequence: [
      { SeriesInstanceUID: source.seriesUid, ReferencedInstanceSequence: instanceItems(source) },
    ],
    SharedFunctionalGroupsSequence: [
      {
        PlaneOrientationSequence: [{ ImageOrientationPatient: decimals(orientation) }],
        PixelMeasuresSequence: [
          { PixelSpacing: decimals(pixelSpacing), SliceThickness: stepMm, SpacingBetweenSlices: stepMm },
        ],
      },
    ],
    PerFrameFunctionalGroupsSequence: frames.map(({ segment, k }) => ({
      DerivationImageSequence: derivationItems(planes.get(k)),
      FrameContentSequence: [{ DimensionIndexValues: [segment, positionIndex(k)] }],
      PlanePositionSequence: [{ ImagePositionPatient: decimals(planeOf(map, k).positionLps) }],
      SegmentIdentificationSequence: [{ ReferencedSegmentNumber: segment }],
    })),
    PixelData: packBits(map, frames).buffer,
    _vrMap: { PixelData: 'OB' },
  }
  return encodeDataset(dataset, TRANSFER_SYNTAX.explicitLittleEndian)
}

function segmentItem(map: SurveyedMap, label: Label, number: number): Dataset {
  const { category, type } = codesOf(label)
  const side = map.side && [codeItem(SIDE_CODES[map.side])]
  return {
    SegmentNumber: number,
    SegmentLabel: shortText(label.name) || `Label ${label.value}`,
    // Segments must be numbered 1, 2, 3 ..., so the label's own number is kept here.
    SegmentDescription: `Label ${label.value}. ${statementOf(map)}`,
    SegmentAlgorithmType: algorithmType(map),
    SegmentAlgorithmName: algorithmType(map) === 'MANUAL' ? undefined : `Lamina ${VERSION}`,
    SegmentedPropertyCategoryCodeSequence: [codeItem(category)],
    SegmentedPropertyTypeCodeSequence: [{ ...codeItem(type), SegmentedPropertyTypeModifierCodeSequence: side }],
    AnatomicRegionSequence: isKnee(map.labels)
      ? [{ ...codeItem(KNEE), AnatomicRegionModifierSequence: side }]
      : undefined,
    RecommendedDisplayCIELabValue: hexToDicomLab(label.colour),
  }
}

/** Empty for a slice in which no image lies. */
function derivationItems(planes: SourcePlane[] = []): Dataset[] {
  const images = planes.map(({ image, samePixels }) => ({
    ...imageItem(image),
    SpatialLocationsPreserved: samePixels ? 'YES' : 'NO',
    PurposeOfReferenceCodeSequence: [SOURCE_IMAGE],
  }))
  return images.length > 0 ? [{ SourceImageSequence: images, DerivationCodeSequence: [SEGMENTATION] }] : []
}

/** The bits run on from frame to frame, and only the whole is padded, to an even number of bytes. */
function packBits({ dimensions: [nx, ny], voxels, regions }: SurveyedMap, frames: Frame[]): Uint8Array {
  const bytes = new Uint8Array(2 * Math.ceil((frames.length * nx * ny) / 16))
  frames.forEach(({ label, k }, frame) => {
    const { start, end } = regions.get(label)!
    for (let j = start[1]; j < end[1]; j++) {
      const row = nx * (j + ny * k)
      const firstBit = nx * (j + ny * frame)
      const [byte, shift] = [Math.floor(firstBit / 8), firstBit % 8]
      for (let i = start[0]; i < end[0]; i++) {
        if (voxels[row + i] === label) bytes[byte + ((shift + i) >> 3)] |= 1 << ((shift + i) & 7)
      }
    }
  })
  return bytes
}
