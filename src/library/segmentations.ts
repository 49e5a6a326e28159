import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../core/errors.ts'
import { boundingBox } from '../core/volume/box.ts'
import type { Label, LabelMap } from '../core/volume/labels.ts'
import { resampleLinear, resampleNearest } from '../core/volume/resample.ts'
import { sameGrid, voxelCount, withVoxels, type Volume } from '../core/volume/volume.ts'
import { writeNifti } from '../formats/nifti/write.ts'
import { readLabelMap, readScan } from '../formats/read.ts'
import { parseRunJson } from '../formats/run-json.ts'
import type { RunRecord } from '../native-worker/segmentation/result.ts'
import { appendEdit, parseRuns, readEdited } from './edits.ts'
import { damaged, LABELS_FILE } from './item-folder.ts'
import type { Library } from './library.ts'
import type { Draft, Segmentation, Series } from './records.ts'

/** The start of every segmentation's record. */
export const UNTOUCHED = {
  kind: 'segmentation',
  reviewed: false,
  revision: 0,
  edits: { saved: 0, folded: 0 },
  run: null,
} as const

type Changes = Partial<Pick<Segmentation, 'name' | 'notes' | 'labels' | 'side' | 'reviewed'>>

/** The segmentation as it now stands, on the grid of its own series or of another of the study. */
export function readLabels(library: Library, id: string, ontoSeriesId?: string): Promise<LabelMap> {
  return library.inTurn(id, async () => {
    const segmentation = library.get('segmentation', id)
    const { labels, side, reviewed, authorship, seriesId } = segmentation
    const own = library.get('series', seriesId)
    const target = library.get('series', ontoSeriesId ?? seriesId)
    if (target.studyId !== own.studyId) throw new InputError('A mask can only be placed on a series of its own study.')
    const volume = await readEdited(library.pathOf(id), segmentation).catch((error) =>
      Promise.reject(damaged(segmentation, error)),
    )
    return {
      ...resampleNearest(withVoxels(own.grid, volume.voxels), target.grid),
      labels,
      side,
      reviewed,
      origin: authorship,
    }
  })
}

/** One of the maps of an automatic result, on the grid of its series. */
export async function readMap(library: Library, id: string, name: string): Promise<Volume> {
  const segmentation = library.get('segmentation', id)
  const { grid } = library.get('series', segmentation.seriesId)
  const { volume } = await readScan({ path: await library.verifiedPath(segmentation, `${name}.nii.gz`) })
  return sameGrid(volume, grid) ? volume : resampleLinear(volume, grid)
}

export function createBlank(library: Library, seriesId: string, name: string, labels: Label[]): Promise<Segmentation> {
  const { grid } = library.get('series', seriesId)
  const blank = withVoxels(grid, new Uint8Array(voxelCount(grid)))
  return addVolume(library, blank, { seriesId, name, labels, origin: 'manual', authorship: 'manual', warnings: [] })
}

/** A copy that can be edited, on the same series or on another of the study. */
export async function copySegmentation(
  library: Library,
  id: string,
  { name, seriesId }: { name?: string; seriesId?: string },
): Promise<Segmentation> {
  const source = library.get('segmentation', id)
  const [from, to] = [source.seriesId, seriesId ?? source.seriesId].map((id) => library.get('series', id))
  const map = await readLabels(library, id, to.id)
  if (from.id !== to.id && !boundingBox(map)) throw new InputError('Nothing of this mask lies within that series.')
  return addVolume(library, map, {
    seriesId: to.id,
    name: name ?? `${source.name} (copy)`,
    copiedFrom: source.name,
    sourceRun: source.run ?? source.sourceRun,
    labels: source.labels,
    side: source.side,
    origin: 'manual',
    authorship: source.authorship === 'automatic' ? 'semiautomatic' : source.authorship,
    warnings: [...source.warnings, ...placementWarnings(from, to)],
  })
}

function placementWarnings(from: Series, to: Series): string[] {
  if (from.id === to.id) return []
  const placed = "Copied from another series by the patient's coordinates, with no correction for movement."
  const sameFrame = from.dicom?.frameOfReferenceUid === to.dicom?.frameOfReferenceUid
  return sameFrame ? [placed] : [placed, 'The two series have different frames of reference: check the alignment.']
}

/** Takes over a folder with `labels.nii.gz` and, from a `segment-*` job, `run.json` and its maps. */
export async function addResult(
  library: Library,
  seriesId: string,
  folder: string,
  name?: string,
): Promise<Segmentation> {
  const { grid, warnings: ofSeries, gaps } = library.get('series', seriesId)
  const { map } = await readLabelMap({ path: join(folder, LABELS_FILE) })
  if (!sameGrid(map, grid)) throw new Error('the result is not on the grid of its series')
  const text = await readFile(join(folder, 'run.json'), 'utf8').catch(() => 'null')
  const run = parseRunJson<RunRecord | null>(text)
  const usual = run ? `${run.workflow[0].toUpperCase()}${run.workflow.slice(1)} (${run.method})` : 'Result'
  return library.add<Segmentation>(folder, {
    ...UNTOUCHED,
    seriesId,
    name: unusedName(library, seriesId, name ?? usual),
    origin: 'automatic',
    authorship: map.origin ?? 'automatic',
    labels: map.labels,
    side: map.side,
    run,
    warnings: [...new Set([...gaps, ...ofSeries, ...(run?.warnings ?? [])])],
  })
}

export function saveEdit(library: Library, id: string, bytes: ArrayBuffer): Promise<Segmentation> {
  return library.inTurn(id, async () => {
    const before = editable(library.get('segmentation', id))
    return appendEdit(library, before, parseRuns(bytes, library.get('series', before.seriesId).grid))
  })
}

/** `id` first, and after it the records of the same mask file on other contrasts. Any other item stands alone. */
export function withSharers(library: Library, id: string): string[] {
  const item = library.find(id)
  if (item?.kind !== 'segmentation' || !item.sharedId) return [id]
  const study = library.list('series', library.get('series', item.seriesId).studyId)
  const all = study.flatMap((series) => library.list('segmentation', series.id))
  return [id, ...all.filter((other) => other.sharedId === item.sharedId && other.id !== id).map((other) => other.id)]
}

export async function updateSegmentation(library: Library, id: string, changes: Changes): Promise<Segmentation> {
  const change = (id: string): Promise<Segmentation> =>
    library.inTurn(id, () => {
      const before = library.get('segmentation', id)
      const revision = changes.labels ? editable(before).revision + 1 : before.revision
      return library.save({ ...before, ...changes, revision })
    })
  return (await Promise.all(withSharers(library, id).map(change)))[0]
}

function editable(segmentation: Segmentation): Segmentation {
  if (segmentation.origin === 'manual') return segmentation
  throw new InputError(`An ${segmentation.origin} segmentation is kept as it is. Edit a copy of it.`)
}

async function addVolume(
  library: Library,
  volume: Volume,
  facts: Omit<Draft<Segmentation>, keyof typeof UNTOUCHED>,
): Promise<Segmentation> {
  const folder = await library.workFolder()
  try {
    await writeNifti(join(folder, LABELS_FILE), volume)
    const name = unusedName(library, facts.seriesId, facts.name)
    return await library.add<Segmentation>(folder, { ...UNTOUCHED, ...facts, name })
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

function unusedName(library: Library, seriesId: string, wanted: string): string {
  const taken = new Set(library.list('segmentation', seriesId).map(({ name }) => name))
  let name = wanted
  for (let count = 2; taken.has(name); count++) name = `${wanted} ${count}`
  return name
}
