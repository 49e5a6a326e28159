import type { Segmentation, Series } from '../../library/records.ts'
import type settingsFeature from '../../service/features/settings.ts'
import { featureClient, json } from '../api/client.ts'
import { reporting } from './notify.ts'
import { useSettings } from './settings.ts'

const client = featureClient<typeof settingsFeature>('settings')

export async function loadSettings(): Promise<void> {
  useSettings.setState((await reporting('The settings could not be read', json(client.index.$get()))) ?? {})
}

export function useIdentityHidden(): boolean {
  return useSettings((settings) => settings.hideIdentity)
}

export function toggleIdentityHidden(): void {
  useSettings.setState(({ hideIdentity }) => ({ hideIdentity: !hideIdentity }))
  void reporting('The setting was not saved', client.index.$put({ json: useSettings.getState() }))
}

type Named = Pick<Series, 'id' | 'name' | 'patient' | 'dicom' | 'synthetic'>

/** DICOM's `Family^Given^Middle` as people write it, or an alias that stays the same. */
export function patientName({ patient, dicom, synthetic }: Named, hidden: boolean): string {
  if (hidden && !synthetic) return `Patient ${patient.key.slice(0, 5).toUpperCase()}`
  if (!dicom) return patient.name || 'Unnamed patient'
  const [family, ...others] = (patient.name.split('=').find(Boolean) ?? '').split('^')
  return [family, others.filter(Boolean).join(' ')].filter(Boolean).join(', ') || patient.id || 'Unnamed patient'
}

/** Files are often named after patients, and a DICOM description is free text. */
export function seriesName({ id, name, synthetic }: Named, hidden: boolean): string {
  if (!hidden || synthetic) return name
  const contrast = name.match(/(?<![a-z])(t1c?e?|t2|pd|flair|dwi|adc|dess|ct)(?=w?(?![a-z\d]))/gi)?.join(' ')
  return `${contrast?.toUpperCase() ?? 'Scan'} ${id.slice(0, 4).toUpperCase()}`
}

/** Tells a series from all others in the library. */
export function scanName(series: Named, hidden: boolean): string {
  return `${patientName(series, hidden)}: ${seriesName(series, hidden)}`
}

/** As `seriesName`, for an imported mask, and a copy of one. */
export function segmentationName(
  segmentation: Segmentation,
  series: Pick<Series, 'synthetic'>,
  hidden: boolean,
): string {
  const { id, name, origin, copiedFrom, sourceRun } = segmentation
  const fromFile = origin === 'imported' || (copiedFrom !== undefined && !sourceRun && name.includes(copiedFrom))
  return hidden && fromFile && !series.synthetic ? `Mask ${id.slice(0, 4).toUpperCase()}` : name
}
