import { traceContours } from '../../core/mesh/contours.ts'
import type { SurveyedMap } from '../../core/metrics/alignment.ts'
import { transformPoint } from '../../core/volume/affine.ts'
import { codesOf, SIDE_CODES } from '../../core/volume/anatomy-codes.ts'
import { padBox } from '../../core/volume/box.ts'
import { channelsOf } from '../../core/volume/colour.ts'
import { maskInBox } from '../../core/volume/regions.ts'
import { statementOf } from '../../core/volume/statement.ts'
import { voxelVolumeMl } from '../../core/volume/volume.ts'
import { SOP_CLASS, TRANSFER_SYNTAX } from '../dicom/uids.ts'
import type { DicomHeaders, DicomImageReference } from '../scan.ts'
import {
  algorithmType,
  codeItem,
  commonModules,
  decimals,
  encodeDataset,
  imageItem,
  instanceItems,
  shortText,
  type Dataset,
} from './dataset.ts'
import { sourcePlanes, wasResampled } from './source-planes.ts'

/** Retired, but still the class by which a structure set cites its study. */
const DETACHED_STUDY_CLASS = '1.2.840.10008.3.1.2.3.1'

type PlanesOfSlice = (slice: number) => { k: number; image?: DicomImageReference }[]

/** An RT Structure Set of a map on the source's grid. Each ROI has its label's number. */
export function encodeRtstruct(map: SurveyedMap, source: DicomHeaders): Uint8Array {
  const labels = map.labels.filter(({ value }) => map.regions.has(value))
  const planes = contourPlanes(map, source)
  const common = commonModules(source, map)
  const series = { SeriesInstanceUID: source.seriesUid, ContourImageSequence: instanceItems(source) }
  const study = {
    ReferencedSOPClassUID: DETACHED_STUDY_CLASS,
    ReferencedSOPInstanceUID: source.studyUid,
    RTReferencedSeriesSequence: [series],
  }
  const dataset: Dataset = {
    ...common,
    SOPClassUID: SOP_CLASS.rtStructureSet,
    Modality: 'RTSTRUCT',
    OperatorsName: '',
    StructureSetLabel: `Lamina ${map.side ?? ''}`.trim(),
    StructureSetDescription: statementOf(map),
    StructureSetDate: common.SeriesDate,
    StructureSetTime: common.SeriesTime,
    // Approval for treatment is given in the planning system, by someone whom it names.
    ApprovalStatus: 'UNAPPROVED',
    ReferencedFrameOfReferenceSequence: [
      { FrameOfReferenceUID: source.frameOfReferenceUid, RTReferencedStudySequence: [study] },
    ],
    StructureSetROISequence: labels.map(({ value, name }) => ({
      ROINumber: value,
      ReferencedFrameOfReferenceUID: source.frameOfReferenceUid,
      ROIName: shortText(name),
      ROIDescription: statementOf(map),
      ROIVolume: decimals([map.regions.get(value)!.voxels * voxelVolumeMl(map)]),
      ROIGenerationAlgorithm: algorithmType(map),
    })),
    ROIContourSequence: labels.map(({ value, colour }) => ({
      ReferencedROINumber: value,
      ROIDisplayColor: channelsOf(colour),
      ContourSequence: contourItems(map, value, planes),
    })),
    RTROIObservationsSequence: labels.map((label) => ({
      ObservationNumber: label.value,
      ReferencedROINumber: label.value,
      SegmentedPropertyCategoryCodeSequence: [codeItem(codesOf(label).category)],
      RTROIIdentificationCodeSequence: [
        {
          ...codeItem(codesOf(label).type),
          SegmentedPropertyTypeModifierCodeSequence: map.side && [codeItem(SIDE_CODES[map.side])],
        },
      ],
      RTROIInterpretedType: '',
      ROIInterpreter: '',
    })),
  }
  // With explicit VR a contour could hold only 64 kB.
  return encodeDataset(dataset, TRANSFER_SYNTAX.implicitLittleEndian)
}

/** Planning systems take contours only in the planes of their images, so where slices were resampled, those count. */
function contourPlanes(map: SurveyedMap, source: DicomHeaders): PlanesOfSlice {
  const planes = sourcePlanes(map, source)
  const resampled = wasResampled(planes)
  return (slice) => planes.get(slice) ?? (resampled ? [] : [{ k: slice }])
}

function contourItems(map: SurveyedMap, label: number, planesOf: PlanesOfSlice): Dataset[] {
  const box = padBox(map.regions.get(label)!, (axis) => Number(axis < 2))
  const mask = maskInBox(map, [label], box)
  const firstSlice = box.start[2]
  return Array.from({ length: mask.dimensions[2] }, (_, slice) => {
    const contours = traceContours(mask, slice)
    return planesOf(firstSlice + slice).flatMap(({ k, image }) =>
      contours.map((corners) => {
        const coordinates: number[] = []
        for (let at = 0; at < corners.length; at += 2) {
          const point = transformPoint(mask.voxelToLps, [corners[at], corners[at + 1], k - firstSlice])
          for (const mm of point) coordinates.push(Math.round(mm * 1e4) / 1e4)
        }
        return {
          ContourImageSequence: image && [imageItem(image)],
          ContourGeometricType: 'CLOSED_PLANAR',
          NumberOfContourPoints: corners.length / 2,
          ContourData: coordinates,
        }
      }),
    )
  }).flat()
}
