import { z } from 'zod'
import { voxelVolumeMl, withVoxels, type Mask, type Volume } from './volume.ts'

const codeSchema = z.object({ scheme: z.string(), value: z.string(), meaning: z.string() })

export const labelSchema = z.object({
  value: z.int().min(1).max(65535),
  name: z.string(),
  colour: z.string().regex(/^#[0-9a-f]{6}$/i),
  /** What the structure is, as a DICOM coded concept. */
  anatomy: codeSchema.optional(),
})

/** What a label file that we write says about its voxels. */
export const labelInfoSchema = z.object({
  labels: z.array(labelSchema),
  side: z.enum(['left', 'right']).optional(),
  origin: z.enum(['manual', 'semiautomatic', 'automatic']).optional(),
  reviewed: z.boolean().optional(),
})

export type Label = z.infer<typeof labelSchema>
export type LabelInfo = z.infer<typeof labelInfoSchema>
export type LabelVoxels = Uint8Array | Uint16Array

/** Zero is background. */
export interface LabelMap extends Volume<LabelVoxels>, LabelInfo {}

const NEUTRAL_COLOURS = ['#e6553f', '#3fb56b', '#4a8cf0', '#f0c53f', '#3fc6d0', '#c867d8', '#f08f3f', '#a3d14a']

/** For a label whose meaning is not known. */
export function neutralLabel(value: number): Label {
  return { value, name: `Label ${value}`, colour: NEUTRAL_COLOURS[(value - 1) % NEUTRAL_COLOURS.length] }
}

/** Background, in the smallest type that has room for the labels. */
export function voxelsForLabels(labels: readonly Label[], length: number): LabelVoxels {
  return labels.some(({ value }) => value > 255) ? new Uint16Array(length) : new Uint8Array(length)
}

/** The number of voxels with each value. */
export function labelCounts(voxels: LabelVoxels): Uint32Array {
  const counts = new Uint32Array(256 ** voxels.BYTES_PER_ELEMENT)
  // By runs, since adding to one counter again and again waits on memory each time.
  for (let start = 0, end = 1; start < voxels.length; start = end++) {
    const value = voxels[start]
    while (end < voxels.length && voxels[end] === value) end++
    counts[value] += end - start
  }
  return counts
}

export function presentLabels(voxels: LabelVoxels): number[] {
  const counts = labelCounts(voxels)
  return [...counts.keys()].filter((value) => value > 0 && counts[value] > 0)
}

export interface LabelVolume {
  label: number
  name: string
  voxels: number
  volumeMl: number
}

export function labelVolumes(map: LabelMap): LabelVolume[] {
  const counts = labelCounts(map.voxels)
  return map.labels.map(({ value, name }) => {
    const voxels = counts[value] ?? 0
    return { label: value, name, voxels, volumeMl: voxels * voxelVolumeMl(map) }
  })
}

/** 1 where the map holds one of `values`. */
export function maskOfLabels(map: Volume<LabelVoxels>, values: readonly number[]): Mask {
  const wanted = new Uint8Array(256 ** map.voxels.BYTES_PER_ELEMENT)
  for (const value of values) wanted[value] = 1
  const { voxels } = map
  const mask = new Uint8Array(voxels.length)
  for (let offset = 0; offset < mask.length; offset++) mask[offset] = wanted[voxels[offset]]
  return withVoxels(map, mask)
}

/** 1 where the volume exceeds `threshold`; NaN does not. */
export function maskAbove(volume: Volume, threshold: number): Mask {
  const { voxels } = volume
  const mask = new Uint8Array(voxels.length)
  for (let offset = 0; offset < mask.length; offset++) if (voxels[offset] > threshold) mask[offset] = 1
  return withVoxels(volume, mask)
}
