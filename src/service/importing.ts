import type { Library } from '../library/library.ts'
import type { Segmentation, Series } from '../library/records.ts'
import { UNTOUCHED } from '../library/segmentations.ts'
import type { default as importJob, Imported } from '../native-worker/jobs/import.ts'
import type { LibraryJob } from './jobs/library-job.ts'

export interface ImportReport extends Omit<Imported, 'series' | 'masks'> {
  /** The series that were added. */
  seriesIds: string[]
  /** One for each mask, however many contrasts share it. */
  segmentations: Pick<Segmentation, 'id' | 'seriesId'>[]
}

interface ImportOptions {
  /** Takes everything found as masks of this series. */
  ontoSeriesId?: string
  /** Changes what the files say about each series. */
  amend?: (name: string) => Partial<Series>
  /** Renames each mask. */
  maskName?: (name: string) => string
  /** Where on the progress bar it starts. */
  from?: number
}

export async function importPaths(
  library: Library,
  job: LibraryJob,
  paths: string[],
  { ontoSeriesId, amend, maskName, from = 0 }: ImportOptions = {},
): Promise<ImportReport> {
  const stored = Map.groupBy(library.list('segmentation'), ({ seriesId }) => seriesId)
  const candidates = ontoSeriesId ? [library.get('series', ontoSeriesId)] : library.list('series')
  const known = candidates.map(({ id, name, fingerprint, patient, studyId, dicom, grid }) => {
    const maskFingerprints = stored.get(id)?.flatMap((mask) => mask.fingerprint ?? []) ?? []
    return { id, folder: library.pathOf(id), name, fingerprint, patient, studyId, dicom, grid, maskFingerprints }
  })
  const request = { paths, known, masksOnly: ontoSeriesId !== undefined, out: await job.folder() }
  const { series, masks, ...notes } = await job.run<typeof importJob>('import', request, from, 0.95)
  const report: ImportReport = { seriesIds: [], segmentations: [], ...notes }
  job.report({ fraction: 0.95, stage: 'Storing' })
  for (const { folder, ...facts } of series) {
    const draft = { kind: 'series', synthetic: false, window: null, ...facts, ...amend?.(facts.name) } as const
    report.seriesIds.push((await library.add<Series>(folder, draft)).id)
  }
  for (const [index, { folder, ...facts }] of masks.entries()) {
    const name = maskName?.(facts.name) ?? facts.name
    const draft = { ...UNTOUCHED, origin: 'imported', ...facts, name } as const
    const { id, seriesId } = await library.add<Segmentation>(folder, draft)
    if (facts.sharedId !== masks[index - 1]?.sharedId) report.segmentations.push({ id, seriesId })
  }
  return report
}
