// Corner c of a cube is at (c & 1, c >> 1 & 1, c >> 2). An edge is numbered 3 x its lower corner + its axis.

/** The corners of each face, anticlockwise as seen from outside the cube. */
const FACES = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
]

const edgeBetween = (a: number, b: number): number => 3 * Math.min(a, b) + ((a ^ b) >> 1)
const FACE_EDGES = FACES.map((face) => face.map((corner, at) => edgeBetween(corner, face[(at + 1) % 4])))

/**
 * On each face the surface cuts off every run of outside corners. Neighbouring cubes therefore agree, and voxels
 * that meet along an edge stay joined, as the steps of a thin sheet must.
 */
function loops(inside: number): number[][] {
  const next = new Map<number, number>()
  FACES.forEach((face, index) => {
    const isInside = (at: number): boolean => ((inside >> face[at % 4]) & 1) === 1
    for (let leave = 0; leave < 4; leave++) {
      if (!isInside(leave) || isInside(leave + 1)) continue
      let enter = leave + 1
      while (!isInside(enter + 1)) enter++
      next.set(FACE_EDGES[index][enter % 4], FACE_EDGES[index][leave])
    }
  })
  const found: number[][] = []
  for (const start of next.keys()) {
    if (found.flat().includes(start)) continue
    const loop = [start]
    while (next.get(loop.at(-1)!) !== start) loop.push(next.get(loop.at(-1)!)!)
    found.push(loop)
  }
  return found
}

/** A fan with no diagonal in a face of the cube, where the neighbouring cube could put the same one. */
function triangulate(loop: number[]): number[] {
  const [apex, ...rim] = loop
    .map((_, turn) => [...loop.slice(turn), ...loop.slice(0, turn)])
    .find(([first, ...others]) =>
      others.slice(1, -1).every((other) => !FACE_EDGES.some((edges) => edges.includes(first) && edges.includes(other))),
    )!
  return rim.slice(1).flatMap((edge, at) => [apex, rim[at], edge])
}

/** For each set of inside corners, as bits: the edges that the corners of its triangles lie on. */
export const CUBE_CASES: number[][] = Array.from({ length: 256 }, (_, inside) => loops(inside).flatMap(triangulate))
