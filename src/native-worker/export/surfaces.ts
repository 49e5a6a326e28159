import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, open, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { decimate } from '../../core/mesh/decimation.ts'
import { meshVolumeMl, type Mesh } from '../../core/mesh/mesh.ts'
import { surfaceOf, surfaceWithMargin } from '../../core/mesh/surface.ts'
import { maskInBox, padBox } from '../../core/volume/regions.ts'
import { statementOf } from '../../core/volume/statement.ts'
import { spacingMm, voxelVolumeMl } from '../../core/volume/volume.ts'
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
  // Not mkdtemp: its folder, which may become the result, could be read by no colleague.
  const staging = join(existsSync(out) ? out : dirname(out), `.lamina-partial-${randomUUID()}`)
  await mkdir(staging)
  try {
    for (const { value, name } of labels) {
      context.report({ fraction: notes.length / labels.length, stage: 'Making surfaces' })
      const mesh = meshOfLabel(content, value, context)
      const file = `${value}-${safeFileName(name.toLowerCase()) || 'label'}.stl`
      await writeFile(join(staging, file), encodeStl(mesh, statementOf(map)), { flush: true })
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
    await writeFile(join(staging, TABLE), formatCsv(rows), { flush: true })
    return { files: await moveIntoPlace(staging, out), notes }
  } finally {
    await rm(staging, { recursive: true, force: true })
  }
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

/** A new folder appears whole. In one that exists, surfaces of an earlier export go: they would pass for new ones. */
async function moveIntoPlace(staging: string, folder: string): Promise<string[]> {
  const names = (await readdir(staging)).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
  if (existsSync(folder)) {
    for (const name of await readdir(folder)) if (await isOurSurface(join(folder, name))) await rm(join(folder, name))
    for (const name of names) await rename(join(staging, name), join(folder, name))
  } else {
    await rename(staging, folder)
  }
  return names.map((name) => join(folder, name))
}

async function isOurSurface(path: string): Promise<boolean> {
  if (!/[\\/]\d+-[^\\/]+\.stl$/.test(path)) return false
  await using file = await open(path)
  return String((await file.read(Buffer.alloc(STL_OPENING.length))).buffer) === STL_OPENING
}
