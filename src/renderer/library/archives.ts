import { useQuery } from '@tanstack/react-query'
import type archivesFeature from '../../service/features/archives.ts'
import { featureClient, json } from '../api/client.ts'
import { resultOf } from '../api/jobs.ts'
import { pickPath } from '../controls/path-picker.ts'
import { reporting, showDone, showError } from '../shell/notify.ts'
import { countOf } from './format.ts'
import { revealSeries } from './view.ts'

const client = featureClient<typeof archivesFeature>('archives')

/** What has been found damaged, when the library was opened or checked. */
export function useNotices(): string[] {
  return useQuery({ queryKey: ['library', 'notices'], queryFn: () => json(client.notices.$get()) }).data ?? []
}

async function save(what: string, seriesIds?: string[]): Promise<void> {
  const folder = await pickPath(`Save the ${what.toLowerCase()} in`, 'folder')
  const saved = folder && (await resultOf(client.index.$post({ json: { folder, seriesIds } })))
  if (!saved) return
  showDone(`${what} saved`, `It holds patients' identities, and is not encrypted: ${saved.path}`)
  if (saved.problems.length > 0) showError(`The ${what.toLowerCase()} lacks what is damaged`, saved.problems.join(' '))
}

export function backUp(): void {
  void reporting('No backup was saved', save('Backup'))
}

export function exportStudies(seriesIds: string[]): void {
  void reporting('No study file was saved', save('Study file', seriesIds))
}

/** Asks for the file unless it is given. */
export function restore(given?: string): void {
  async function run(): Promise<void> {
    const path = given ?? (await pickPath('Open a backup or study file', 'file'))
    const report = path && (await resultOf(client.restore.$post({ json: { path } })))
    if (!report) return
    if (report.seriesIds.length > 0) revealSeries(report.seriesIds[0])
    const { added, repaired, present, problems } = report
    showDone('Restored', `${countOf(added, 'item')} added, ${repaired} repaired, ${present} already in the library.`)
    if (problems.length > 0) showError('Part of the file is damaged', problems.join(' '))
  }
  void reporting('Nothing was restored', run())
}

export async function checkLibrary(): Promise<void> {
  const report = await reporting('The library was not checked', resultOf(client.check.$post()))
  if (report?.problems.length) showError('The library has damaged files', 'They are named above the list of series.')
  else if (report) showDone('The library is intact', `${countOf(report.checked, 'item')} checked.`)
}
