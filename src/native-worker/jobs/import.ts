import { dirname } from 'node:path'
import { progressWithin } from '../../core/progress.ts'
import { findScansIn } from '../../formats/find.ts'
import { asLabelMap } from '../../formats/read.ts'
import type { FoundScan, Scan, SkippedFile } from '../../formats/scan.ts'
import { describeFailure } from '../failure.ts'
import { filingOf, fingerprintOf, type Filing } from '../import/describe.ts'
import {
  foreignMaskWarnings,
  looksLikeMask,
  matchDicomMask,
  matchVolumeMask,
  type KnownSeries,
  type Match,
} from '../import/match-mask.ts'
import { stageMask, stageSeries, type StagedMask, type StagedSeries } from '../import/stage.ts'
import { defineJob } from '../job.ts'
import { placeLabels } from '../place-labels.ts'

interface ImportRequest {
  paths: string[]
  /** The series that the library has. */
  known: KnownSeries[]
  /** Everything found is a mask of the one known series. */
  masksOnly: boolean
  /** Gets a folder for each new series and mask. */
  out: string
}

interface Imported {
  series: StagedSeries[]
  masks: StagedMask[]
  duplicates: { path: string; seriesId: string }[]
  skipped: SkippedFile[]
}

export default defineJob('import', async ({ paths, known, masksOnly, out }: ImportRequest, { report }) => {
  report({ fraction: 0, stage: 'Looking for scans' })
  const { scans, skipped } = await findScansIn(paths, progressWithin(report, 0, 0.25))
  const foldersWithDamage = new Set(skipped.filter(({ damaged }) => damaged).map(({ path }) => dirname(path)))
  const result: Imported = { series: [], masks: [], duplicates: [], skipped }
  const byFingerprint = new Map(known.map((series) => [series.fingerprint, series]))
  /** The series among `paths`, new or not, as they are named and filed there. */
  const met: KnownSeries[] = []

  /** A bad input is listed and the rest goes on, but a library that cannot be written to ends the import. */
  async function attempt(path: string, step: () => Promise<unknown>): Promise<void> {
    try {
      await step()
    } catch (error) {
      if (Object(error).path?.startsWith(out) || ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(Object(error).code)) throw error
      result.skipped.push({ path, reason: describeFailure(error).message.replace(`${path}: `, '') })
    }
  }

  /** Returns false for what turns out to be a mask. */
  async function takeSeries(found: FoundScan, filing: Filing): Promise<boolean> {
    if (masksOnly || found.purpose === 'segmentation') return false
    const scan = await found.load()
    if (!found.dicom && looksLikeMask(scan, filing.name)) return false
    // A damaged first or last slice leaves no gap to show for it.
    if (found.dicom && foldersWithDamage.has(dirname(found.path))) {
      scan.warnings.push('Its folder held unreadable files, so the scan may be incomplete.')
    }
    const fingerprint = fingerprintOf(scan.volume, filing.dicom && filing.studyId + filing.dicom.seriesUid)
    if (byFingerprint.has(fingerprint)) {
      result.duplicates.push({ path: found.path, seriesId: byFingerprint.get(fingerprint)!.id })
    } else {
      result.series.push(await stageSeries(out, found, scan, { ...filing, fingerprint }))
      byFingerprint.set(fingerprint, { ...result.series.at(-1)!, maskFingerprints: [] })
    }
    met.push({ ...byFingerprint.get(fingerprint)!, ...filing })
    return true
  }

  async function takeMask(found: FoundScan, filing: Filing): Promise<void> {
    const all = (): KnownSeries[] => [...byFingerprint.values()]
    let match: Match = { series: known, warnings: [] }
    let scan: Scan | undefined
    if (!masksOnly && found.refersTo) match = await matchDicomMask(found.refersTo, filing, all())
    else if (!masksOnly) match = matchVolumeMask((scan = await found.load()).volume, filing, all(), met)
    else if (found.refersTo) match.warnings = foreignMaskWarnings(found.refersTo, known[0])
    for (const { id: seriesId, grid, maskFingerprints } of match.series) {
      const read = scan ?? (await found.load(grid))
      const { map, ...placed } = placeLabels(asLabelMap(read), grid)
      const warnings = [...read.warnings, ...placed.warnings, ...match.warnings]
      const fingerprint = fingerprintOf(map, JSON.stringify([filing.name, map.labels]))
      if (maskFingerprints.includes(fingerprint)) result.duplicates.push({ path: found.path, seriesId })
      else result.masks.push(await stageMask(out, map, { name: filing.name, seriesId, fingerprint, warnings }))
      maskFingerprints.push(fingerprint)
    }
  }

  const sourceOf = (found: FoundScan): string => found.dicom?.seriesUid ?? found.path
  const sources = Map.groupBy(scans, sourceOf)
  const masks: [FoundScan, Filing][] = []
  let done = 0
  const advance = (): void =>
    report({ fraction: 0.25 + (0.75 * done) / scans.length, stage: `Reading ${done + 1} of ${scans.length}` })
  for (const found of scans) {
    advance()
    const filing = filingOf(found, sources.get(sourceOf(found))!.length > 1)
    await attempt(found.path, async () => ((await takeSeries(found, filing)) ? done++ : masks.push([found, filing])))
  }
  for (const [found, filing] of masks) {
    advance()
    await attempt(found.path, () => takeMask(found, filing))
    done++
  }
  return result
})
