import { randomUUID } from 'node:crypto'
import { dirname } from 'node:path'
import { progressWithin } from '../../core/progress.ts'
import { sameGrid } from '../../core/volume/volume.ts'
import { findScansIn } from '../../formats/find.ts'
import { asLabelMap } from '../../formats/read.ts'
import type { FoundScan, Scan, SkippedFile } from '../../formats/scan.ts'
import { describeFailure } from '../failure.ts'
import { filingOf, fingerprintOf, type Filing } from '../import/describe.ts'
import { looksLikeMask } from '../import/is-mask.ts'
import {
  leftBehind,
  matchChosen,
  matchDicomMask,
  matchVolumeMask,
  type KnownSeries,
  type Match,
  type MetSeries,
} from '../import/match-mask.ts'
import { stageMask, stageSeries, type StagedMask, type StagedSeries } from '../import/stage.ts'
import { homesOf } from '../import/subjects.ts'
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

export interface Imported {
  series: StagedSeries[]
  masks: StagedMask[]
  /** Masks that were attached, but perhaps to the wrong scan. */
  doubtful: { path: string; seriesId: string; reason: string }[]
  /** Scans and masks that the library had already. */
  duplicates: { path: string; seriesId: string }[]
  skipped: SkippedFile[]
}

export default defineJob('import', async ({ paths, known, masksOnly, out }: ImportRequest, { report }) => {
  report({ fraction: 0, stage: 'Looking for scans' })
  const { scans, skipped } = await findScansIn(paths, progressWithin(report, 0, 0.25))
  const foldersWithDamage = new Set(skipped.filter(({ damaged }) => damaged).map(({ path }) => dirname(path)))
  const result: Imported = { series: [], masks: [], doubtful: [], duplicates: [], skipped }
  const byFingerprint = new Map(known.map((series) => [series.fingerprint, series]))
  const met: MetSeries[] = []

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
      byFingerprint.set(fingerprint, { ...result.series.at(-1)!, masks: [] })
    }
    met.push({ ...byFingerprint.get(fingerprint)!, ...filing, path: found.path })
    return true
  }

  async function matchOf({ path, dicom, refersTo }: FoundScan, filing: Filing, scan?: Scan): Promise<Match> {
    if (masksOnly) return matchChosen(dicom, filing, known[0])
    const all = [...byFingerprint.values()]
    if (refersTo) return matchDicomMask(refersTo, filing, all)
    // A MATLAB file may hold an image and its mask.
    const inFile = met.filter((series) => series.path === path && sameGrid(series.grid, scan!.volume))
    if (inFile.length === 1) return { series: inFile, doubts: [] }
    return matchVolumeMask(scan!.volume, { ...filing, path }, all, met)
  }

  async function takeMask(found: FoundScan, filing: Filing): Promise<void> {
    const scan = masksOnly || found.refersTo ? undefined : await found.load()
    const { series, doubts } = await matchOf(found, filing, scan)
    const read = scan ?? (await found.load(series[0].grid))
    const copies = series.map(({ id: seriesId, grid, masks }) => {
      const { map, warnings } = placeLabels(asLabelMap(read), grid)
      const fingerprint = fingerprintOf(map, JSON.stringify([filing.name, map.labels]))
      const stored = masks.find((mask) => mask.fingerprint === fingerprint)
      return { seriesId, masks, map, warnings, fingerprint, stored }
    })
    const stored = copies.find(({ stored }) => stored)?.stored
    if (!stored) doubts.push(...leftBehind(filing, copies[0].fingerprint, known))
    const sharedId = stored?.sharedId ?? randomUUID()
    const missing = copies.filter(({ stored }) => !stored)
    for (const { seriesId, masks, map, fingerprint, ...placed } of missing) {
      const warnings = [...read.warnings, ...placed.warnings, ...doubts]
      result.masks.push(await stageMask(out, map, { name: filing.name, seriesId, sharedId, fingerprint, warnings }))
      masks.push({ fingerprint, sharedId })
    }
    const { path } = found
    if (missing.length === 0) result.duplicates.push({ path, seriesId: series[0].id })
    else if (doubts.length > 0) result.doubtful.push({ path, seriesId: missing[0].seriesId, reason: doubts.join(' ') })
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
  const maskNames = masks.map(([, { name }]) => name)
  const homes = homesOf(met, known, maskNames)
  for (const series of [...result.series, ...met]) Object.assign(series, homes.get(series.id))
  for (const [found, filing] of masks) {
    advance()
    await attempt(found.path, () => takeMask(found, filing))
    done++
  }
  return result
})
