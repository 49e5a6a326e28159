import { MeshoptSimplifier } from 'meshoptimizer/simplifier'
import type { Mesh } from './mesh.ts'

export interface DecimatedMesh extends Mesh {
  /** Per vertex, its number in the full mesh. */
  kept: Uint32Array
}

/** Collapses edges until `triangleCount` are left, or until the surface would move by `toleranceMm`. */
export async function decimate(mesh: Mesh, triangleCount: number, toleranceMm: number): Promise<DecimatedMesh> {
  await MeshoptSimplifier.ready
  const wanted = Math.min(mesh.triangles.length, 3 * Math.ceil(triangleCount))
  const [triangles] = MeshoptSimplifier.simplify(mesh.triangles, mesh.positions, 3, wanted, toleranceMm, [
    'ErrorAbsolute',
  ])
  return withoutUnusedVertices({ positions: mesh.positions, triangles })
}

function withoutUnusedVertices({ positions, triangles }: Mesh): DecimatedMesh {
  const [newNumbers, count] = MeshoptSimplifier.compactMesh(triangles)
  const kept = new Uint32Array(count)
  newNumbers.forEach((number, vertex) => number < count && (kept[number] = vertex))
  const compact = new Float32Array(3 * count).map((_, at) => positions[3 * kept[Math.floor(at / 3)] + (at % 3)])
  return { positions: compact, triangles, kept }
}
