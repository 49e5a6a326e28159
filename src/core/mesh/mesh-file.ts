import type { Mesh } from './mesh.ts'

/** The surface of one label, in LPS millimetres. */
export interface LabelMesh extends Mesh {
  label: number
  /** Per vertex, to the boundary of another segmentation: positive outside it, negative inside. */
  distancesMm?: Float32Array
}

const HEADER_WORDS = 4

/** How the solver hands surfaces to the window; never stored. Per label: its number, three lengths, three arrays. */
export function encodeMeshes(meshes: readonly LabelMesh[]): Uint8Array[] {
  return meshes.flatMap(({ label, positions, triangles, distancesMm = new Float32Array() }) => {
    const arrays = [positions, triangles, distancesMm]
    const header = Uint32Array.of(label, ...arrays.map(({ length }) => length))
    return [header, ...arrays].map(
      ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
    )
  })
}

/** The arrays are views of `buffer`. */
export function decodeMeshes(buffer: ArrayBuffer): LabelMesh[] {
  const meshes: LabelMesh[] = []
  let word = 0
  const take = (words: number): [ArrayBuffer, number, number] => [buffer, 4 * ((word += words) - words), words]
  while (4 * word < buffer.byteLength) {
    const [label, coordinates, corners, distances] = new Uint32Array(...take(HEADER_WORDS))
    meshes.push({
      label,
      positions: new Float32Array(...take(coordinates)),
      triangles: new Uint32Array(...take(corners)),
      distancesMm: distances > 0 ? new Float32Array(...take(distances)) : undefined,
    })
  }
  return meshes
}
