import type { ScanSource } from '../../formats/read.ts'
import type { ChannelSource } from '../segmentation/inputs.ts'
import type { RunRecord } from '../segmentation/result.ts'

export type Workflow = RunRecord['workflow']

/** What is the same for every subject. A folder of results holds those of one set of settings only. */
export interface BatchSettings {
  workflow: Workflow
  parameters: Record<string, unknown>
  model?: string
  /** The images to use, by name; the result is on the grid of the first. */
  channels?: string[]
  series?: string
  modality?: string
  acceptGaps?: boolean
  save?: string[]
}

export interface SubjectFiles {
  id: string
  /** Every image found; `chooseChannels` picks from them. */
  channels: ChannelSource[]
  mask?: ScanSource
  bones?: ScanSource
  /** A segmentation to compare the result with. */
  reference?: ScanSource
  side?: 'left' | 'right'
  /** Why it cannot be run. It is still listed, and fails with this message. */
  problem?: string
}

export interface Subject extends SubjectFiles {
  /** The name of its folder of results. */
  folder: string
}

/** The names of images that need no `--channels` to be known as such. */
export const CHANNEL_NAMES = ['image', 't1', 't1c', 't1ce', 't1gd', 't2', 'pd', 'flair', 'dwi', 'adc', 'ct', 'pet']

export const VOLUME_ENDING = /\.(nii|nii\.gz|nrrd|nhdr|mha|mhd|hdr|png|jpe?g|zip)$/i
