import { encodeMeshes, type LabelMesh } from '../../core/mesh/mesh-file.ts'
import { previewMesh } from '../../core/mesh/preview.ts'
import { surfaceOf } from '../../core/mesh/surface.ts'
import { survey } from '../../core/metrics/alignment.ts'
import { pairLabels, type LabelPair } from '../../core/metrics/pairing.ts'
import { signedDistancesMm } from '../../core/metrics/surface-distance.ts'
import { padBox } from '../../core/volume/box.ts'
import { maskInBox } from '../../core/volume/regions.ts'
import { spacingMm } from '../../core/volume/volume.ts'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import { readLabelMap, type ScanSource } from '../../formats/read.ts'
import { defineJob } from '../job.ts'

export interface MeshRequest {
  labels: ScanSource
  /** Gives each vertex its signed distance to this segmentation, where that has the structure too. */
  reference?: ScanSource
  /** Between `reference` and `labels`, which is the test. By default, `pairLabels`. */
  pairs?: LabelPair[]
  /** About how many triangles to keep, of all labels together. */
  triangles?: number
  /** The file to write, for `decodeMeshes`. */
  out: string
}

/** Past this a thin structure would be drawn with holes, so the budget of triangles gives way. */
const TOLERANCE_VOXELS = 1.5
const LEAST_TRIANGLES = 2000

export default defineJob('mesh', async (request: MeshRequest, { compute, report }) => {
  const map = survey((await readLabelMap(request.labels)).map)
  const reference = request.reference && survey((await readLabelMap(request.reference, { volume: map })).map)
  const pairs = request.pairs ?? pairLabels(reference?.labels ?? [], map.labels)
  const surfaces = Array.from(map.regions, ([label, region], index) => {
    report({ fraction: index / map.regions.size / 2, stage: 'Finding surfaces' })
    const box = padBox(region, () => 1)
    return { label, box, ...surfaceOf(compute, maskInBox(map, [label], box)) }
  })

  const share = (request.triangles ?? 100_000) / surfaces.reduce((sum, { triangles }) => sum + triangles.length, 0)
  const toleranceMm = TOLERANCE_VOXELS * Math.min(...spacingMm(map))
  const meshes: LabelMesh[] = []
  for (const { label, box, inner, ...full } of surfaces) {
    report({ fraction: (1 + meshes.length / surfaces.length) / 2, stage: 'Simplifying surfaces' })
    const { positions, triangles, kept } = await previewMesh(
      full,
      Math.max(LEAST_TRIANGLES, share * full.triangles.length),
      toleranceMm,
    )
    const pair = pairs.find(({ test }) => test.includes(label))
    const voxels = { label, box, offsets: Int32Array.from(kept, (vertex) => inner[vertex]) }
    const distancesMm = reference && pair && signedDistancesMm(compute, map, voxels, reference, pair.reference)
    meshes.push({ label, positions, triangles, distancesMm })
  }
  await writeFileAtomically(request.out, encodeMeshes(meshes))
  return { labels: meshes.map(({ label, triangles }) => ({ label, triangles: triangles.length / 3 })) }
})
