import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { VERSION } from '../../core/version.ts'
import { labelVolumes, type LabelMap, type LabelVolume } from '../../core/volume/labels.ts'
import type { Volume } from '../../core/volume/volume.ts'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import { runJson } from '../../formats/run-json.ts'
import type { InputRecord } from './inputs.ts'

/** A map beside the labels, stored as `<name>.nii.gz`. */
export interface MapRecord {
  name: string
  title: string
  /** The values that a heat map should span. Absent for a mask. */
  range?: readonly [number, number]
}

export interface SavedMap extends MapRecord {
  volume: Volume
}

/** The content of `run.json`. */
export interface RunRecord<Details = unknown> {
  formatVersion: 1
  laminaVersion: string
  workflow: 'brain' | 'knee' | 'lesion'
  method: string
  parameters: Record<string, unknown>
  inputs: InputRecord[]
  volumes: LabelVolume[]
  maps: MapRecord[]
  /** What is particular to the workflow: convergence, classes, thickness, lesions. */
  details: Details
  warnings: string[]
  timingsMs: Record<string, number>
}

export interface Segmentation<Details> extends Omit<
  RunRecord<Details>,
  'formatVersion' | 'laminaVersion' | 'volumes' | 'maps'
> {
  labels: LabelMap
  /** Each is written before the next is asked for, so that they may share an array. */
  maps: Iterable<SavedMap>
}

export async function writeSegmentation<Details>(
  folder: string,
  { labels, maps, ...facts }: Segmentation<Details>,
): Promise<RunRecord<Details>> {
  await mkdir(folder, { recursive: true })
  const writing = [
    writeNifti(join(folder, 'labels.nii.gz'), { origin: 'automatic', reviewed: false, ...labels }),
    writeMaps(folder, maps),
  ] as const
  const volumes = labelVolumes(labels)
  // Both use the solver's memory, so neither may outlast a failure of the other and run on into the next job.
  await Promise.allSettled(writing)
  const [, mapRecords] = await Promise.all(writing)
  const record: RunRecord<Details> = {
    formatVersion: 1,
    laminaVersion: VERSION,
    volumes,
    maps: mapRecords,
    ...facts,
    warnings: [...new Set(facts.warnings)],
  }
  await writeFileAtomically(join(folder, 'run.json'), runJson(record))
  return record
}

async function writeMaps(folder: string, maps: Iterable<SavedMap>): Promise<MapRecord[]> {
  const records: MapRecord[] = []
  for (const { name, title, range, volume } of maps) {
    await writeNifti(join(folder, `${name}.nii.gz`), volume)
    records.push({ name, title, range })
  }
  return records
}
