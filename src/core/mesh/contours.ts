import type { Mask } from '../volume/volume.ts'

/** A point of a closed contour, in half voxels: half-way between a voxel of the mask and one outside it. */
interface Point {
  x: number
  y: number
  next: Point
}

/**
 * The outlines of slice `k` of a mask that has background around each slice, as i, j, i, j ... of their corners.
 * They enclose exactly the centres of its voxels. Each hole is joined to the outline around it by a channel of no
 * width (DICOM's keyhole technique), so that it stays a hole whichever rule a reader fills by.
 */
export function traceContours({ dimensions: [nx, ny], voxels }: Mask, k: number): number[][] {
  const isSet = (x: number, y: number): boolean => voxels[x / 2 + nx * (y / 2 + ny * k)] !== 0
  const points = new Map<number, Point>()
  const key = (x: number, y: number): number => x + 2 * nx * y

  /**
   * Walks once round, with the mask on the right for y downwards. Voxels that only touch at a corner stay apart, or
   * the contours of two structures could cross there.
   */
  const follow = (x: number, y: number, dx: number): Point => {
    const first = { x, y } as Point
    for (let [point, dy] = [first, 0]; ; point = point.next) {
      points.set(key(x, y), point)
      const turn = !isSet(x + 2 * dx - dy, y + 2 * dy + dx) ? 1 : isSet(x + 2 * dx + dy, y + 2 * dy - dx) ? -1 : 0
      const [ex, ey] = turn === 0 ? [dx, dy] : [-turn * dy, turn * dx]
      ;[x, y, dx, dy] = [x + dx + ex, y + dy + ey, ex, ey]
      point.next = x === first.x && y === first.y ? first : ({ x, y } as Point)
      if (point.next === first) return first
    }
  }

  /** Leads a channel from the top of a hole to the left, between two rows of voxels, to a contour traced earlier. */
  const joinHole = (top: Point): void => {
    const { y } = top
    let x = top.x - 2
    while (isSet(x, y - 1) && isSet(x, y + 1)) x -= 2
    const anchor = points.get(key(x, y)) ?? points.get(key(x + 1, y - 1))!
    ;[anchor.next, top.next] = [{ ...top }, { ...anchor }]
  }

  const outlines: Point[] = []
  for (let j = 1, at = nx * (1 + ny * k); j < ny; j++) {
    for (let i = 0; i < nx; i++, at++) {
      if (voxels[at] === voxels[at - nx] || points.has(key(2 * i, 2 * j - 1))) continue
      if (voxels[at]) outlines.push(follow(2 * i, 2 * j - 1, 1))
      else joinHole(follow(2 * i, 2 * j - 1, -1))
    }
  }
  return outlines.map(corners)
}

function corners(first: Point): number[] {
  const found: number[] = []
  let before = first
  do {
    const point = before.next
    const straight = point.x - before.x === point.next.x - point.x && point.y - before.y === point.next.y - point.y
    if (!straight) found.push(point.x / 2, point.y / 2)
    before = point
  } while (before !== first)
  return found
}
