import { imagesOf, SERIES } from './dicom.ts'

/** A binary SEG as highdicom writes it: frames segment by segment, empty ones left out, and no padding between them. */
export function segOf(masks, { shared = {}, reversed = false } = {}) {
  const frames = masks.flatMap((mask, index) => {
    const images = imagesOf(mask).filter(({ PixelData }) => PixelData.some(Boolean))
    return (reversed ? images.toReversed() : images).map((image) => ({ ...image, segment: index + 1 }))
  })
  const bits = frames.flatMap(({ PixelData }) => [...PixelData])
  const packed = new Uint8Array(Math.ceil(bits.length / 8))
  bits.forEach((bit, at) => (packed[at >> 3] |= bit << (at % 8)))
  const [{ Rows, Columns, PixelSpacing, SliceThickness, ImageOrientationPatient }] = frames
  return {
    ...SERIES,
    SOPClassUID: '1.2.840.10008.5.1.4.1.1.66.4',
    SOPInstanceUID: '2.25.9.1',
    SeriesInstanceUID: '2.25.9',
    Modality: 'SEG',
    SegmentationType: 'BINARY',
    Rows,
    Columns,
    NumberOfFrames: frames.length,
    BitsAllocated: 1,
    ReferencedSeriesSequence: { SeriesInstanceUID: SERIES.SeriesInstanceUID },
    SegmentSequence: masks.map((_, index) => ({ SegmentNumber: index + 1, SegmentLabel: `Part ${index + 1}` })),
    SharedFunctionalGroupsSequence: {
      PlaneOrientationSequence: { ImageOrientationPatient },
      PixelMeasuresSequence: { PixelSpacing, SliceThickness, ...shared },
    },
    PerFrameFunctionalGroupsSequence: frames.map(({ ImagePositionPatient, segment }) => ({
      PlanePositionSequence: { ImagePositionPatient },
      SegmentIdentificationSequence: { ReferencedSegmentNumber: segment },
    })),
    PixelData: packed,
  }
}

/** Each structure is a list of contours, and each contour a list of points. */
export function rtstructOf(structures) {
  return {
    ...SERIES,
    SOPClassUID: '1.2.840.10008.5.1.4.1.1.481.3',
    SOPInstanceUID: '2.25.8.1',
    SeriesInstanceUID: '2.25.8',
    Modality: 'RTSTRUCT',
    TransferSyntaxUID: '1.2.840.10008.1.2',
    StructureSetROISequence: structures.map((_, index) => ({
      ROINumber: index + 1,
      ROIName: `Part ${index + 1}`,
      ReferencedFrameOfReferenceUID: SERIES.FrameOfReferenceUID,
    })),
    ROIContourSequence: structures.map((contours, index) => ({
      ReferencedROINumber: index + 1,
      ContourSequence: contours.map((points) => ({
        ContourGeometricType: 'CLOSED_PLANAR',
        ContourData: points.flat(),
      })),
    })),
  }
}
