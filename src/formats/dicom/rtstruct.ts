import { InputError } from '../../core/errors.ts'
import { invert, transformPoint } from '../../core/volume/affine.ts'
import type { Label, LabelInfo } from '../../core/volume/labels.ts'
import { resampleNearest } from '../../core/volume/resample.ts'
import { parseStatement } from '../../core/volume/statement.ts'
import { dot, norm, perAxis, type Vec3 } from '../../core/volume/vector.ts'
import { spacingMm, voxelCount, type Grid } from '../../core/volume/volume.ts'
import { NotAnImage } from '../input/reasons.ts'
import { checkVolume } from '../limits.ts'
import type { DicomReferences, FoundScan, Scan } from '../scan.ts'
import {
  commonNormal,
  depthOf,
  fillContours,
  FLAT_MM,
  gridAround,
  turnedTo,
  type Contour,
} from '../segments/contours.ts'
import { labelFrom } from '../segments/label.ts'
import { describeLayer, layersOf, layerWarnings, paint, type Segment } from '../segments/layers.ts'
import { pushRuns, skippedSlicesWarning, slicesOfPlanes } from '../segments/slabs.ts'
import type { Attributes } from './attributes.ts'
import { readHeaders, seriesName } from './headers.ts'
import type { DicomFile } from './parse.ts'
import { codeIn, instanceUids, originOf } from './segment-attributes.ts'
import { groupByDepth } from './spacing.ts'

interface Structure {
  label: Label
  contours: Contour[]
}

/** Neighbouring structures that were drawn by hand overlap a little, and still belong in one label map. */
const BRUSHING_SHARE = 0.02

/** A scan for each layer of structures that do not overlap. */
export function findStructures({ attributes, body }: DicomFile): FoundScan[] {
  const all = readStructures(attributes)
  const contours = all.flatMap((structure) => structure.contours)
  const normal = contours.length > 0 ? commonNormal(contours) : undefined
  if (!normal || !(norm(normal) > 0))
    throw new NotAnImage('is a structure set with no closed contours', 'RT Structure Set with no contours')
  const isParallel = (contour: Contour): boolean =>
    contour.every((point) => Math.abs(dot(point, normal) - dot(contour[0], normal)) < 5 * FLAT_MM)
  const structures = all.map(({ label, contours }) => ({ label, contours: contours.filter(isParallel) }))
  const warnings = all
    .filter(({ contours }, index) => structures[index].contours.length < contours.length)
    .map(({ label }) => `Label ${label.value} has contours in another orientation than the rest, which were left out.`)
  const kept = structures.flatMap((structure) => structure.contours)
  const own = gridAround(kept, normal)
  const drawn = structures.map((structure) => ({ ...draw(structure, own), structure }))
  const layers = layersOf(drawn, voxelCount(own), BRUSHING_SHARE).map((layer) =>
    layer.map(({ structure }) => structure),
  )

  const dicom = readHeaders(attributes)
  const refersTo = readReferences(attributes)
  const origin = originOf(attributes.items('StructureSetROISequence').map((roi) => roi.code('ROIGenerationAlgorithm')))
  const stated = parseStatement(attributes.text('StructureSetDescription'))
  return layers.map((layer, index) => {
    const labelInfo: LabelInfo = { labels: layer.map(({ label }) => label), origin, ...stated }
    return {
      ...describeLayer(`${seriesName(dicom)}-rtstruct`, labelInfo, index, layers.length),
      path: body.path,
      modality: 'RTSTRUCT',
      dicom: { ...dicom, frameOfReferenceUid: refersTo.frameOfReferenceUid },
      refersTo,
      async load(onto) {
        // On an image that is oblique to them, the contours are filled finely in their own planes and then sampled.
        const grid = onto ? (turnedTo(onto, normal) ?? gridAround(kept, normal, Math.min(...spacingMm(onto)) / 4)) : own
        const scan = rasterise(layer, grid, onto)
        return { ...scan, labelInfo, warnings: [...layerWarnings(layers.length), ...warnings, ...scan.warnings] }
      },
    }
  })
}

function readStructures(file: Attributes): Structure[] {
  const byNumber = (items: Attributes[]) => Map.groupBy(items, (item) => item.number('ReferencedROINumber'))
  const outlines = byNumber(file.items('ROIContourSequence'))
  const observations = byNumber(file.items('RTROIObservationsSequence'))
  const rois = file.items('StructureSetROISequence')
  // Some planning systems count from zero, which is our background.
  const shift = rois.some((roi) => roi.number('ROINumber') === 0) ? 1 : 0
  return rois.flatMap((roi) => {
    const number = roi.number('ROINumber')!
    const outline = outlines.get(number) ?? []
    const contours = outline.flatMap((item) => item.items('ContourSequence')).flatMap(closedContour)
    if (contours.length === 0) return []
    const code = codeIn(observations.get(number)?.[0].item('RTROIIdentificationCodeSequence'))
    return {
      label: labelFrom(number + shift, roi.text('ROIName'), outline[0].numbers('ROIDisplayColor'), code),
      contours,
    }
  })
}

/** Points and open lines enclose nothing. */
function closedContour(item: Attributes): Contour[] {
  if (!item.code('ContourGeometricType').startsWith('CLOSED')) return []
  const values = item.numbers('ContourData')
  if (values.length % 3 !== 0 || (values.length === 0 && item.code('ContourData')))
    throw new InputError('has a damaged contour')
  return values.length < 9
    ? []
    : [Array.from({ length: values.length / 3 }, (_, at): Vec3 => perAxis((axis) => values[3 * at + axis]))]
}

function readReferences(file: Attributes): DicomReferences {
  const frames = file.items('ReferencedFrameOfReferenceSequence')
  const series = frames
    .flatMap((frame) => frame.items('RTReferencedStudySequence'))
    .flatMap((study) => study.items('RTReferencedSeriesSequence'))
  const contours = file.items('ROIContourSequence').flatMap((outline) => outline.items('ContourSequence'))
  return {
    seriesUids: series.map((item) => item.code('SeriesInstanceUID')),
    imageUids: [
      ...new Set(instanceUids([...series, ...contours].flatMap((item) => item.items('ContourImageSequence')))),
    ],
    frameOfReferenceUid:
      file.item('StructureSetROISequence')?.code('ReferencedFrameOfReferenceUID') ||
      (frames[0]?.code('FrameOfReferenceUID') ?? ''),
  }
}

/** `grid`'s slices are parallel to the contours. */
function draw({ label, contours }: Structure, grid: Grid): Segment & { warnings: string[] } {
  const [columns, rows, count] = grid.dimensions
  const toIndex = invert(grid.voxelToLps)
  const perMm = perAxis((axis) => toIndex.axes[axis][2])
  const stepMm = 1 / norm(perMm)
  const first = transformPoint(toIndex, [0, 0, 0])[2]
  const { places, depths } = groupByDepth(
    contours,
    (contour) => (depthOf(contour, perMm) + first) * stepMm,
    Math.min(FLAT_MM, stepMm / 4),
  )
  const slices = slicesOfPlanes(depths, stepMm, count)
  const runs: number[] = []
  for (const [at, place] of places.entries()) pushRuns(runs, fillContours(place, grid), slices[at], columns * rows)
  const outside = places
    .filter((_, at) => depths[at] < -stepMm / 2 || depths[at] > (count - 0.5) * stepMm)
    .flat().length
  const warnings = skippedSlicesWarning(slices).map((warning) => `Label ${label.value}: ${warning}`)
  if (outside > 0) {
    warnings.push(
      `Label ${label.value}: ${outside} of its ${contours.length} contours ${outside > 1 ? 'lie' : 'lies'} outside the image's slices.`,
    )
  }
  return { label, runs, warnings }
}

function rasterise(structures: Structure[], grid: Grid, onto?: Grid): Scan {
  checkVolume(onto ?? grid)
  const segments = structures.map((structure) => draw(structure, grid))
  const { volume, shared } = paint(grid, segments)
  const warnings = segments.flatMap((segment) => segment.warnings)
  if (shared > 0) warnings.push(`${shared} voxels lie in two structures, and were given to the later one.`)
  if (!onto)
    warnings.push(
      'The images that the contours were drawn on are not here, so they were filled on a grid of their own.',
    )
  return { volume: onto ? resampleNearest(volume, onto) : volume, warnings }
}
