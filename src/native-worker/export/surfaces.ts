import { mkdir, open, readdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { decimate } from '../../core/mesh/decimation.ts'
import { meshVolumeMl, type Mesh } from '../../core/mesh/mesh.ts'
import { surfaceOf, surfaceWithMargin } from '../../core/mesh/surface.ts'
import { padBox } from '../../core/volume/box.ts'
import { maskInBox } from '../../core/volume/regions.ts'
import { statementOf } from '../../core/volume/statement.ts'
import { spacingMm, voxelVolumeMl } from '../../core/volume/volume.ts'
import { writeIntoFolder } from '../../formats/atomic-folder.ts'
import { formatCsv, type Cell } from '../../formats/csv.ts'
import { safeFileName } from '../../formats/file-name.ts'
import { encodeStl, STL_OPENING } from '../../formats/stl.ts'
import type { JobContext } from '../job.ts'
import { percent, type ExportContent } from './content.ts'
import type { ExportResult } from './request.ts'

const TABLE = 'surfaces.csv'
/** How far decimation may move a surface, as a share of the finest spacing. */
const TOLERANCE_VOXELS = 0.25

/** Writes a folder with an STL file per structure, and a table of how each differs from its voxels. */
export async function writeSurfaces(
  content: ExportContent,
  context: JobContext,
): Promise<Omit<ExportResult, 'warnings'>> {
  const { map, options, out } = content
  const labels = map.labels.filter(({ value }) => map.regions.has(value))
  const rows: Cell[][] = [
    ['file', 'name', 'side', 'reviewed', 'marginMm', 'triangles', 'voxelsMl', 'surfaceMl', 'changePercent'],
  ]
  const notes: string[] = []
  const contents = new Map<string, string | Uint8Array>()
  for (const { value, name } of labels) {
    context.report({ fraction: notes.length / labels.length, stage: 'Making surfaces' })
    const mesh = meshOfLabel(content, value, context)
    const file = `${value}-${safeFileName(name.toLowerCase()) || 'label'}.stl`
    contents.set(file, encodeStl(mesh, statementOf(map)))
    const [voxelsMl, surfaceMl] = [map.regions.get(value)!.voxels * voxelVolumeMl(map), meshVolumeMl(mesh)]
    const change = surfaceMl / voxelsMl - 1
    rows.push([
      file,
      name,
      map.side,
      map.reviewed ? 'yes' : 'no',
      options.marginMm,
      mesh.triangles.length / 3,
      voxelsMl,
      surfaceMl,
      Number((100 * change).toFixed(2)),
    ])
    notes.push(`${name}: the surface holds ${surfaceMl.toFixed(2)} ml, ${percent(change)} against its voxels.`)
  }
  contents.set(TABLE, formatCsv(rows))
  const write = async (staging: string): Promise<void> => {
    await mkdir(staging)
    for (const [name, bytes] of contents) await writeFile(join(staging, name), bytes, { flush: true })
  }
  await writeIntoFolder(out, write, () => ourSurfacesIn(out))
  return { files: Array.from(contents.keys(), (name) => join(out, name)), notes }
}

function meshOfLabel({ map, options }: ExportContent, label: number, { compute }: JobContext): Mesh {
  const mask = maskInBox(
    map,
    [label],
    padBox(map.regions.get(label)!, () => 1),
  )
  const toleranceMm = options.decimate > 0 ? TOLERANCE_VOXELS * Math.min(...spacingMm(map)) : 0
  // Decimation cuts corners, in places by more than its mean error, and must not cut into the margin.
  const mesh =
    options.marginMm > 0
      ? surfaceWithMargin(compute, mask, options.marginMm + 2 * toleranceMm)
      : surfaceOf(compute, mask, options.smooth)
  return toleranceMm ? decimate(mesh, ((1 - options.decimate / 100) * mesh.triangles.length) / 3, toleranceMm) : mesh
}

async function ourSurfacesIn(folder: string): Promise<string[]> {
  const ours: string[] = []
  for (const name of await readdir(folder)) if (await isOurSurface(join(folder, name))) ours.push(name)
  return ours
}

async function isOurSurface(path: string): Promise<boolean> {
  if (!/[\\/]\d+-[^\\/]+\.stl$/.test(path)) return false
  await using file = await open(path)
  return String((await file.read(Buffer.alloc(STL_OPENING.length))).buffer) === STL_OPENING
}
