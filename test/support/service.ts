import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { onTestFinished } from 'vitest'
import { startServe } from '../../scripts/served.ts'
import { BRAIN_LABELS } from '../../src/core/volume/label-tables.ts'
import { scratchFolder } from './files.ts'
import { ballImage, saved } from './scans.ts'

/** `lamina serve` until the test ends. */
export async function serve(library = join(scratchFolder(), 'library'), wrapper = []) {
  const served = await startServe(library, wrapper)
  onTestFinished(() => served.stop())
  return { ...served, library }
}

/** Imports a small scan, and draws a stroke on it. */
export async function addCase(api, patient = 'Doe', seed = 0) {
  const path = await saved(join(scratchFolder(), patient, 't1.nii.gz'), ballImage(seed))
  const [seriesId] = (await api.run('imports', { paths: [path] })).seriesIds
  const { id: maskId } = await api.post('segmentations', { seriesId, name: 'Drawn', labels: BRAIN_LABELS })
  await api.post(`segmentations/${maskId}/edits`, Uint32Array.of(100, 50 + seed, 2))
  return { seriesId, maskId, path }
}

export function filesWithin(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return entries.map((entry) => join(entry.parentPath, entry.name))
}

const digest = (bytes) => createHash('sha256').update(bytes).digest('hex')

export function digestsOf(folder) {
  return Object.fromEntries(filesWithin(folder).map((path) => [relative(folder, path), digest(readFileSync(path))]))
}

/** All that the library shows of its series and segmentations, voxels included. */
export async function contentOf(api) {
  const content = {}
  for (const { id } of await api.get('series')) {
    content[id] = { ...(await api.get(`series/${id}`)), voxels: digest(await api.bytes(`series/${id}/voxels`)) }
    for (const mask of await api.get(`segmentations/of-series/${id}`)) {
      content[mask.id] = { ...mask, voxels: digest(await api.bytes(`segmentations/${mask.id}/voxels`)) }
    }
  }
  return content
}
