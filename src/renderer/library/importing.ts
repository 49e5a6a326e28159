import { create } from 'zustand'
import type importsFeature from '../../service/features/imports.ts'
import type { ImportReport } from '../../service/importing.ts'
import { featureClient, json } from '../api/client.ts'
import { resultOf } from '../api/jobs.ts'
import { pickPaths } from '../controls/path-picker.ts'
import { openSeries } from '../shell/navigation.ts'
import { reporting, showDone } from '../shell/notify.ts'
import { restore } from './archives.ts'
import { countOf } from './format.ts'
import { revealSeries } from './view.ts'

const client = featureClient<typeof importsFeature>('imports')
const PARALLEL_UPLOADS = 4

interface ImportState {
  /** Shown until dismissed, when something was left out or needs a look. */
  report?: ImportReport
  upload?: { sent: number; total: number }
}

export const useImport = create<ImportState>(() => ({}))

export function summaryOf({ seriesIds, segmentations }: ImportReport): string {
  const parts = [countOf(seriesIds.length, 'series', 'series'), countOf(segmentations.length, 'segmentation')]
  const added = parts.filter((part) => !part.startsWith('0'))
  return added.length > 0 ? `Imported ${added.join(' and ')}` : 'Nothing new was imported'
}

async function follow(importing: Promise<ImportReport | undefined>): Promise<ImportReport | undefined> {
  const report = await reporting('Import failed', importing)
  if (!report) return undefined
  if (report.skipped.length + report.duplicates.length + report.doubtful.length > 0) useImport.setState({ report })
  else showDone(summaryOf(report))
  const first = report.seriesIds[0] ?? [...report.segmentations, ...report.duplicates][0]?.seriesId
  if (first) revealSeries(first)
  return report
}

async function importPaths(paths: string[], ontoSeriesId?: string): Promise<ImportReport | undefined> {
  const { scans = [], archives = [] } = Object.groupBy(paths, (path) =>
    path.endsWith('.lamina') ? 'archives' : 'scans',
  )
  for (const path of archives) restore(path)
  return scans.length > 0 ? resultOf(client.index.$post({ json: { paths: scans, ontoSeriesId } })) : undefined
}

export function importPicked(kind: 'file' | 'folder'): void {
  const title = kind === 'file' ? 'Import files' : 'Import a folder'
  void follow(pickPaths({ title, kind, multiple: true }).then(importPaths))
}

/** Asks for a mask file and attaches it to a series. Resolves to the id of the new segmentation, if there is one. */
export async function importSegmentation(seriesId: string): Promise<string | undefined> {
  const picking = pickPaths({ title: 'Import a mask', kind: 'file', multiple: true })
  return (await follow(picking.then((paths) => importPaths(paths, seriesId))))?.segmentations[0]?.id
}

export async function addDemo(which: 'head' | 'knee'): Promise<void> {
  const report = await reporting('The demo could not be made', resultOf(client.demo.$post({ json: { which } })))
  const seriesId = report?.seriesIds[0]
  if (!seriesId) return
  revealSeries(seriesId)
  openSeries(seriesId)
}

/** Call it within the drop event, after which the browser empties `dropped`. */
export function importDropped(dropped: DataTransfer): void {
  const { pathOfFile } = globalThis as { pathOfFile?(file: File): string }
  const paths = Array.from(dropped.files, (file) => pathOfFile?.(file) ?? '')
  const entries = Array.from(dropped.items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null)
  void follow(paths.every(Boolean) ? importPaths(paths) : upload(entries))
}

async function filesWithin(entry: FileSystemEntry): Promise<FileSystemFileEntry[]> {
  if (entry.isFile) return [entry as FileSystemFileEntry]
  const reader = (entry as FileSystemDirectoryEntry).createReader()
  const files: FileSystemFileEntry[] = []
  for (;;) {
    // A reader gives a hundred entries at a time.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))
    if (batch.length === 0) return files
    for (const child of batch) for (const file of await filesWithin(child)) files.push(file)
  }
}

async function upload(entries: FileSystemEntry[]): Promise<ImportReport | undefined> {
  const waiting = (await Promise.all(entries.map(filesWithin))).flat()
  const total = waiting.length
  const param = await json(client.uploads.$post())
  async function sendNext(): Promise<void> {
    for (let entry = waiting.pop(); entry; entry = waiting.pop()) {
      useImport.setState({ upload: { sent: total - waiting.length, total } })
      const body = await new Promise<File>((resolve, reject) => entry.file(resolve, reject))
      await client.uploads[':id'].$put({ param, query: { path: entry.fullPath.slice(1) } }, { init: { body } })
    }
  }
  try {
    await Promise.all(Array.from({ length: PARALLEL_UPLOADS }, sendNext)).finally(() => {
      waiting.length = 0
      useImport.setState({ upload: undefined })
    })
    return await resultOf(client.uploads[':id'].import.$post({ param }))
  } finally {
    await client.uploads[':id'].$delete({ param })
  }
}
