import { InputError } from '../../core/errors.ts'
import type { Label, LabelInfo } from '../../core/volume/labels.ts'
import { parseStatement } from '../../core/volume/statement.ts'
import type { Grid } from '../../core/volume/volume.ts'
import type { Samples } from '../samples.ts'
import type { FoundScan, Scan } from '../scan.ts'
import { labelFrom } from '../segments/label.ts'
import { describeLayer, layersOf, layerWarnings, paint, type Segment } from '../segments/layers.ts'
import { skippedSlicesWarning, slicesOfPlanes } from '../segments/slabs.ts'
import { laidOver } from '../unplaced.ts'
import type { Attributes } from './attributes.ts'
import { dicomLabToRgb } from './colour.ts'
import { frameGeometry, framesOf } from './frames.ts'
import { readHeaders, seriesName } from './headers.ts'
import type { DicomFile } from './parse.ts'
import { pixelsOf } from './pixels.ts'
import { gridOfSeg, planesOfFrames, type SegPlanes } from './seg-grid.ts'
import { codeIn, instanceUids, originOf } from './segment-attributes.ts'

/** A scan for each layer of segments that do not overlap. Only the pixels can tell which do, so they are read here. */
export async function findSegments(file: DicomFile): Promise<FoundScan[]> {
  const { attributes } = file
  const { segments, planes } = await readSegments(file)
  const layers = layersOf(segments, planes.width * planes.height * planes.depths.length)
  const dicom = readHeaders(attributes)
  const series = attributes.items('ReferencedSeriesSequence')
  const refersTo = {
    seriesUids: series.map((item) => item.code('SeriesInstanceUID')),
    imageUids: instanceUids(series.flatMap((item) => item.items('ReferencedInstanceSequence'))),
    frameOfReferenceUid: dicom.frameOfReferenceUid,
  }
  const origin = originOf(attributes.items('SegmentSequence').map((item) => item.code('SegmentAlgorithmType')))
  const stated = parseStatement(attributes.text('ContentDescription'))
  const warnings = layerWarnings(layers.length)
  if (attributes.code('SegmentationType') === 'FRACTIONAL') {
    warnings.push('The segments are fractions. Voxels of at least one half were taken as inside.')
  }
  return layers.map((layer, index) => {
    const labelInfo: LabelInfo = { labels: layer.map(({ label }) => label), origin, ...stated }
    return {
      ...describeLayer(`${seriesName(dicom)}-seg`, labelInfo, index, layers.length),
      path: file.body.path,
      dimensions: gridOfSeg(planes).grid.dimensions,
      modality: 'SEG',
      dicom,
      refersTo,
      async load(onto) {
        const scan = assemble(layer, planes, onto)
        return { ...scan, labelInfo, warnings: [...warnings, ...scan.warnings] }
      },
    }
  })
}

/** The runs count through the planes that have frames, one after another. */
async function readSegments(file: DicomFile): Promise<{ segments: Segment[]; planes: SegPlanes }> {
  const { attributes } = file
  const pixels = pixelsOf(file)
  const frames = framesOf(attributes, pixels.frames)
  const planes = planesOfFrames(
    frames.map((frame, index) => frameGeometry(attributes, frame, index)),
    pixels.columns,
    pixels.rows,
  )
  const labelMap = attributes.code('SegmentationType') === 'LABELMAP'
  const items = attributes.items('SegmentSequence').filter((item) => !labelMap || item.binary('SegmentNumber') !== 0)
  if (!planes.first.located && pixels.frames > (labelMap ? 1 : items.length))
    throw new InputError('its frames have no positions')
  const ours = attributes.code('Manufacturer') === 'Lamina'
  const segments = new Map(
    items.map((item) => [item.binary('SegmentNumber'), { label: labelOf(item, ours), runs: [] } as Segment]),
  )
  const half =
    attributes.code('SegmentationType') === 'FRACTIONAL' ? (attributes.binary('MaximumFractionalValue') || 255) / 2 : 1

  for (const [index, frame] of frames.entries()) {
    const number = frame('SegmentIdentificationSequence').binary('ReferencedSegmentNumber')
    const { plane, start } = planes.frames[index]
    const first = plane * planes.width * planes.height + start
    forEachRun(await pixels.read(index), pixels.columns, (value, row, from, to) => {
      if (value < half) return
      const segment = segments.get(labelMap ? value : number)
      if (!segment) throw new InputError('has a frame of a segment that it does not describe')
      segment.runs.push(first + row * planes.width + from, first + row * planes.width + to)
    })
  }
  return { segments: [...segments.values()], planes }
}

function labelOf(item: Attributes, ours: boolean): Label {
  // Segments have to be numbered 1, 2, 3 ..., so our exports keep a label's own number in its description.
  const kept = ours ? /^Label (\d+)\./.exec(item.code('SegmentDescription'))?.[1] : undefined
  const lab = item.binaries('RecommendedDisplayCIELabValue')
  const code = codeIn(item.item('SegmentedPropertyTypeCodeSequence'))
  return labelFrom(
    kept ? Number(kept) : item.binary('SegmentNumber'),
    item.text('SegmentLabel'),
    lab.length === 3 ? dicomLabToRgb(lab) : [],
    code,
  )
}

/** Visits each run of one value other than zero within a row. */
function forEachRun(
  values: Samples,
  columns: number,
  visit: (value: number, row: number, from: number, to: number) => void,
): void {
  for (let row = 0, start = 0; start < values.length; row++, start += columns) {
    for (let column = 0; column < columns;) {
      const from = column
      const value = values[start + column++]
      while (column < columns && values[start + column] === value) column++
      if (value !== 0) visit(value, row, from, column)
    }
  }
}

function assemble(segments: Segment[], planes: SegPlanes, onto?: Grid): Scan {
  const { grid, stepMm, uneven } = gridOfSeg(planes, onto)
  const area = planes.width * planes.height
  const slices = slicesOfPlanes(planes.depths, stepMm, grid.dimensions[2])
  const moved = segments.map(({ label, runs }): Segment => {
    const inSlices: number[] = []
    for (let run = 0; run < runs.length; run += 2) {
      const plane = Math.floor(runs[run] / area)
      for (const k of slices[plane]) inSlices.push(runs[run] + (k - plane) * area, runs[run + 1] + (k - plane) * area)
    }
    return { label, runs: inSlices }
  })
  const warnings = uneven
    ? ['The frames have uneven slice spacing. Each slice was given the nearest frame.']
    : skippedSlicesWarning(slices)
  const { volume } = paint(grid, moved)
  return planes.first.located ? { volume, warnings } : laidOver(volume, onto)
}
