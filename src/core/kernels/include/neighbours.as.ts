import { plus, scaled } from './arithmetic.as'
import { Floats, Ints, intAt, setLanes, vectorAt } from './memory.as'

/** Writes to `mean` the mean of the rows of vertex v and its neighbours, which `Neighbours` in `shape/surface.ts` lists. */
export function averageAround(v: i32, starts: Ints, vertices: Ints, rows: Floats, width: i32, mean: Floats): void {
  const first = intAt(starts, v)
  const end = intAt(starts, v + 1)
  for (let i = 0; i < width; i += 4) {
    let sum = vectorAt(rows, v * width + i)
    for (let n = first; n < end; n++) sum = plus(sum, vectorAt(rows, intAt(vertices, n) * width + i))
    setLanes(mean, i, scaled(1 / f32(end - first + 1), sum), width - i)
  }
}
