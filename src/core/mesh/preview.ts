import { MeshoptSimplifier } from 'meshoptimizer/simplifier'
import type { Mesh } from './mesh.ts'

export interface PreviewMesh extends Mesh {
  /** Per vertex, its number in the full mesh. */
  kept: Uint32Array
}

/** Merging vertices on a lattice is ten times as fast as collapsing edges, and unseen while this many times more are left. */
const LATTICE_SURPLUS = 6

/** A light mesh to draw, of `triangleCount` unless that moves it by over `toleranceMm`. It need not be a manifold. */
export async function previewMesh(
  { positions, triangles: all }: Mesh,
  triangleCount: number,
  toleranceMm: number,
): Promise<PreviewMesh> {
  await MeshoptSimplifier.ready
  const wanted = 3 * Math.ceil(triangleCount)
  const [merged] =
    all.length > 2 * LATTICE_SURPLUS * wanted
      ? MeshoptSimplifier.simplifySloppy(all, positions, 3, null, LATTICE_SURPLUS * wanted, 1)
      : [all]
  const [triangles] = MeshoptSimplifier.simplify(merged, positions, 3, Math.min(wanted, merged.length), toleranceMm, [
    'ErrorAbsolute',
  ])
  const [newNumbers, count] = MeshoptSimplifier.compactMesh(triangles)
  const kept = new Uint32Array(count)
  newNumbers.forEach((number, vertex) => number < count && (kept[number] = vertex))
  const compact = new Float32Array(3 * count).map((_, at) => positions[3 * kept[Math.floor(at / 3)] + (at % 3)])
  return { positions: compact, triangles, kept }
}
