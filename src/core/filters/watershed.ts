import { strides, withVoxels, type Volume } from '../volume/volume.ts'

/**
 * Floods a landscape from its heights downwards: every voxel gets the label of the seed that it can reach without
 * descending as far as it must for any other. `seeds` are not zero, and must cover the faces of the grid.
 */
export function watershed(heights: Volume<Uint8Array>, seeds: Uint8Array): Volume<Uint8Array> {
  const labels = seeds.slice()
  const steps = strides(heights).flatMap((step, axis) => (heights.dimensions[axis] > 1 ? [-step, step] : []))
  // A first-in, first-out queue for each height, threaded through `next`.
  const [first, last] = [new Int32Array(256).fill(-1), new Int32Array(256)]
  const next = new Int32Array(labels.length).fill(-1)
  const push = (offset: number, height: number): void => {
    if (first[height] < 0) first[height] = offset
    else next[last[height]] = offset
    last[height] = offset
  }
  for (let offset = 0; offset < labels.length; offset++)
    if (labels[offset] && touchesZero(labels, offset, steps)) push(offset, heights.voxels[offset])
  for (let height = 255; height >= 0; height--) {
    for (let offset = first[height]; offset >= 0; offset = next[offset]) {
      for (let n = 0; n < steps.length; n++) {
        const neighbour = offset + steps[n]
        if (labels[neighbour] !== 0) continue
        labels[neighbour] = labels[offset]
        push(neighbour, Math.min(height, heights.voxels[neighbour]))
      }
    }
  }
  return withVoxels(heights, labels)
}

function touchesZero(labels: Uint8Array, offset: number, steps: readonly number[]): boolean {
  for (let n = 0; n < steps.length; n++) {
    const neighbour = offset + steps[n]
    if (neighbour >= 0 && neighbour < labels.length && labels[neighbour] === 0) return true
  }
  return false
}
