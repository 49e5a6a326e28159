import { voxelsForLabels, type Label, type LabelInfo, type LabelVoxels } from '../../core/volume/labels.ts'
import { voxelCount, withVoxels, type Grid, type Volume } from '../../core/volume/volume.ts'
import { checkCount } from '../limits.ts'
import type { FoundScan } from '../scan.ts'

/** Voxel offsets in pairs: where a run starts, and where it stops. */
export type Runs = number[]

export interface Segment {
  label: Label
  runs: Runs
}

const MAX_LAYERS = 256

/** Puts each segment in the first layer where at most the share `tolerance` of it would cover another. */
export function layersOf<S extends Segment>(segments: S[], voxels: number, tolerance = 0): S[][] {
  if (segments.length < 2) return [segments]
  const layers: { segments: S[]; taken: Uint8Array; smallest: number }[] = []
  for (const segment of segments) {
    const { runs } = segment
    let size = 0
    for (let run = 0; run < runs.length; run += 2) size += runs[run + 1] - runs[run]
    let layer = layers.find(({ taken, smallest }) => covered(taken, runs) <= tolerance * Math.min(size, smallest))
    if (!layer) layers.push((layer = { segments: [], taken: new Uint8Array(voxels), smallest: voxels }))
    checkCount(layers.length, MAX_LAYERS, 'layers of overlapping segments')
    layer.segments.push(segment)
    layer.smallest = Math.min(layer.smallest, size || voxels)
    for (let run = 0; run < runs.length; run += 2) layer.taken.fill(1, runs[run], runs[run + 1])
  }
  return layers.map((layer) => layer.segments)
}

function covered(voxels: LabelVoxels, runs: Runs): number {
  let count = 0
  for (let run = 0; run < runs.length; run += 2) {
    for (let offset = runs[run]; offset < runs[run + 1]; offset++) if (voxels[offset] !== 0) count++
  }
  return count
}

/** A later segment covers an earlier one, in as many voxels as `shared` says. */
export function paint(grid: Grid, segments: Segment[]): { volume: Volume<LabelVoxels>; shared: number } {
  const voxels = voxelsForLabels(
    segments.map(({ label }) => label),
    voxelCount(grid),
  )
  let shared = 0
  for (const { label, runs } of segments) {
    shared += covered(voxels, runs)
    for (let run = 0; run < runs.length; run += 2) voxels.fill(label.value, runs[run], runs[run + 1])
  }
  return { volume: withVoxels(grid, voxels), shared }
}

/** How one of a file's layers is listed. */
export function describeLayer(
  name: string,
  { labels }: LabelInfo,
  index: number,
  count: number,
): Pick<FoundScan, 'name' | 'description' | 'purpose'> {
  const names =
    labels
      .slice(0, 4)
      .map((label) => label.name)
      .join(', ') + (labels.length > 4 ? ' ...' : '')
  return { name: count > 1 ? `${name}-layer-${index + 1}` : name, description: names, purpose: 'segmentation' }
}

export function layerWarnings(count: number): string[] {
  return count > 1 ? [`The file's segments overlap, and so are in ${count} layers. This is one of them.`] : []
}
