import type { SurveyedMap } from '../metrics/alignment.ts'
import { pairLabels } from '../metrics/pairing.ts'
import { sliceAxis } from '../metrics/slices.ts'
import { sum } from '../numbers.ts'
import { enclose, growBox, type Box } from '../volume/box.ts'
import { boxOnGrid } from '../volume/covering.ts'
import type { LabelMap } from '../volume/labels.ts'
import { canonicalGrid } from '../volume/orientation.ts'
import { labelRegions } from '../volume/regions.ts'
import { resampleNearest } from '../volume/resample.ts'
import { quantile, sortedSample } from '../volume/statistics.ts'
import { withVoxels, type Grid, type Volume } from '../volume/volume.ts'
import { DIFFERENCES, differencesUnder } from './difference.ts'
import { drawSlice, pictureGrid, PLANES, type Picture, type Plane } from './slice-picture.ts'

export interface Overview extends Picture {
  plane: Plane
}

export interface OverviewOptions {
  /** How many slices to show of each plane. */
  slices: number
  longestSide: number
  invertedDisplay?: boolean
  /** Shows where the map differs from this one, in the slices where it differs most. */
  reference?: SurveyedMap
}

const MARGIN_MM = 25

/** Pictures of the labelled part of a scan, in each of its own planes, the sharpest first. */
export function drawOverview(image: Volume, map: SurveyedMap, options: OverviewOptions): Overview[] {
  const { reference, slices, longestSide } = options
  const canonical = canonicalGrid(image)
  const whole: Box = { start: [0, 0, 0], end: canonical.dimensions }
  const boxes = [map, reference ?? map].flatMap((each) =>
    Array.from(each.regions.values(), (region) => boxOnGrid(region, each, canonical)),
  )
  const labelled = boxes.length > 0 ? growBox(enclose(boxes), canonical, 0) : whole
  const box = growBox(labelled, canonical, MARGIN_MM)
  const sample = sortedSample(image.voxels)
  const window = (options.invertedDisplay ? [0.995, 0.005] : [0.005, 0.995]).map((share) => quantile(sample, share))
  const shown = reference ? differenceMaps(reference, map) : (): LabelMap => map

  /** The root favours a slice through many structures over one that grazes a single thin one. */
  const interest = (plane: Plane, slice: number): number => {
    const grid = pictureGrid(canonical, labelled, plane, slice, 64)
    const regions = labelRegions(resampleNearest(shown(grid), grid))
    const scores = Array.from(regions, ([value, { voxels }]) =>
      reference ? voxels * Number(value !== DIFFERENCES.both.value) : voxels ** 0.25,
    )
    return sum(scores)
  }

  const planes = PLANES.filter(({ across, down }) => canonical.dimensions[across] > 1 && canonical.dimensions[down] > 1)
  const acquired = sliceAxis(canonical)
  planes.sort((a, b) => Number(b.normal === acquired) - Number(a.normal === acquired))
  return planes.flatMap((plane) => {
    const [first, count] = [labelled.start[plane.normal], labelled.end[plane.normal] - labelled.start[plane.normal]]
    const scored = Array.from({ length: count }, (_, at) => ({ slice: first + at, score: interest(plane, first + at) }))
    const chosen: number[] = []
    for (const { slice } of scored.sort((a, b) => b.score - a.score)) {
      if (chosen.length < slices && chosen.every((other) => Math.abs(other - slice) >= count / slices / 2))
        chosen.push(slice)
    }
    return chosen
      .sort((a, b) => a - b)
      .map((slice) => {
        const grid = pictureGrid(canonical, box, plane, slice, longestSide)
        return { plane, ...drawSlice(image, window, shown(grid), grid) }
      })
  })
}

function differenceMaps(reference: LabelMap, test: LabelMap): (grid: Grid) => LabelMap {
  const kindsOf = differencesUnder(pairLabels(reference.labels, test.labels))
  return (grid) => {
    const kinds = kindsOf(resampleNearest(reference, grid).voxels, resampleNearest(test, grid).voxels)
    return { ...withVoxels(grid, kinds), labels: Object.values(DIFFERENCES) }
  }
}
