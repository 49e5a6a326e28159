import type { Library } from '../library/library.ts'
import type { Segmentation, Series } from '../library/records.ts'
import { UNTOUCHED } from '../library/segmentations.ts'
import type { default as importJob, Imported } from '../native-worker/jobs/import.ts'
import type { LibraryJob } from './jobs/library-job.ts'

export interface ImportReport extends Omit<Imported, 'series' | 'masks'> {
  /** The series that were added. */
  seriesIds: string[]
  /** One for each new mask, however many contrasts share it. */
  segmentations: Pick<Segmentation, 'id' | 'seriesId'>[]
}

interface ImportOptions {
  /** Takes everything found as masks of this series. */
  ontoSeriesId?: string
  /** Changes what the files say about each series. */
  amend?: (series: Pick<Series, 'name' | 'dicom'>) => Partial<Series>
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
    const masks = stored.get(id)?.map(({ fingerprint, sharedId }) => ({ fingerprint, sharedId })) ?? []
    return { id, folder: library.pathOf(id), name, fingerprint, patient, studyId, dicom, grid, masks }
  })
  const request = { paths, known, masksOnly: ontoSeriesId !== undefined, out: await job.folder() }
  const { series, masks, ...notes } = await job.run<typeof importJob>('import', request, from, 0.95)
  const report: ImportReport = { seriesIds: [], segmentations: [], ...notes }
  job.report({ fraction: 0.95, stage: 'Storing' })
  for (const { folder, ...facts } of series) {
    const draft = { kind: 'series', synthetic: false, window: null, ...facts, ...amend?.(facts) } as const
    report.seriesIds.push((await library.add<Series>(folder, draft)).id)
  }
  const shared = new Map(library.list('segmentation').map((mask) => [mask.sharedId, mask]))
  for (const { folder, ...facts } of masks) {
    const twin = shared.get(facts.sharedId)
    const own = twin
      ? { name: twin.name, notes: twin.notes, side: twin.side, reviewed: twin.reviewed }
      : { name: maskName?.(facts.name) ?? facts.name }
    const mask = await library.add<Segmentation>(folder, { ...UNTOUCHED, origin: 'imported', ...facts, ...own })
    shared.set(mask.sharedId, mask)
    if (!twin) report.segmentations.push({ id: mask.id, seriesId: mask.seriesId })
  }
  return report
}
