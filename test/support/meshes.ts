export const verticesOf = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)])

/** As a reader of STL would see it, with vertices merged by position: around each there is one closed fan of triangles. */
export function isClosedManifold(mesh) {
  const names = verticesOf(mesh).map(String)
  const fans = new Map()
  for (let corner = 0; corner < mesh.triangles.length; corner++) {
    const [hub, from, to] = [0, 1, 2].map(
      (turn) => names[mesh.triangles[corner - (corner % 3) + ((corner + turn) % 3)]],
    )
    if (!fans.has(hub)) fans.set(hub, new Map())
    if (from === to || fans.get(hub).has(from)) return false
    fans.get(hub).set(from, to)
  }
  return fans.values().every((fan) => {
    const [start] = fan.keys()
    let [at, steps] = [fan.get(start), 1]
    for (; at !== start && steps <= fan.size; steps++) at = fan.get(at)
    return steps === fan.size && steps >= 3
  })
}

export function parseStl(bytes) {
  const count = bytes.readUInt32LE(80)
  const positions = Float32Array.from({ length: 9 * count }, (_, at) =>
    bytes.readFloatLE(96 + 50 * Math.floor(at / 9) + 4 * (at % 9)),
  )
  return {
    header: bytes.toString('latin1', 0, 80),
    positions,
    triangles: Uint32Array.from({ length: 3 * count }, (_, at) => at),
  }
}
