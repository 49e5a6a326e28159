import { blame } from '../core/errors.ts'
import { survey, type SurveyedMap } from '../core/metrics/alignment.ts'
import { readLabelTable, withLabelTable } from '../formats/label-table.ts'
import { readLabelMap, readScan, type ScanSource } from '../formats/read.ts'

export interface SegmentationsRequest {
  /** Names for labels that have none: `brain`, `knee` or the path of a table. */
  labelTable?: string
  /** The scan to draw contours on. By default they are drawn on the first segmentation's grid. */
  source?: ScanSource
}

/** Several segmentations of one scan, each on its own grid. */
export async function readSegmentations(
  [first, ...others]: ScanSource[],
  { labelTable, source }: SegmentationsRequest,
): Promise<{ maps: SurveyedMap[]; warnings: string[] }> {
  const table = labelTable === undefined ? [] : await readLabelTable(labelTable)
  const image = source && (await readScan(source))
  const head = await readLabelMap(first, image)
  const all = [
    head,
    ...(await Promise.all(
      others.map((other) => readLabelMap(other, image ?? { volume: head.map, dicom: head.dicom })),
    )),
  ]
  return {
    maps: await Promise.all(
      all.map(({ map }, index) => blame([first, ...others][index].path, () => survey(withLabelTable(map, table)))),
    ),
    warnings: [...new Set(all.flatMap(({ warnings }) => warnings))],
  }
}
