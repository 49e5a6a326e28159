import type { Compute } from '../../core/compute/compute.ts'
import type { PreparedScan } from '../../core/lesion/scan.ts'
import type { Prediction } from '../../core/lesion/segment.ts'
import { predictFromStrokes, prepareForStrokes } from '../../core/lesion/strokes.ts'
import { readLabelMap, type ScanSource } from '../../formats/read.ts'
import { readChannels, type StatedChannel } from '../segmentation/channels.ts'
import { readMask, recordInput, type InputRecord } from '../segmentation/inputs.ts'

export interface StrokeScan {
  /** The same for as long as the channels and the mask hold the same voxels. */
  key: string
  /** The first is the image that the strokes are on. */
  channels: StatedChannel[]
  mask?: ScanSource
}

interface Opened {
  key: string
  scan: PreparedScan
  inputs: InputRecord[]
  warnings: string[]
}

/** The scan being painted on stays prepared in the solver process, from one stroke to the next. */
let opened: Opened | undefined

export async function openStrokeScan(compute: Compute, source: StrokeScan): Promise<Opened> {
  if (opened?.key === source.key) return opened
  opened = undefined
  const { channels, warnings } = await readChannels(source.channels)
  const volumes = channels.map(({ volume }) => volume)
  const masked = source.mask && (await readMask(source.mask, channels[0]))
  const scan = prepareForStrokes(
    compute,
    { channels: volumes, mask: masked?.mask },
    channels.map(({ modality }) => modality),
  )
  const inputs = volumes.map((volume, index) => recordInput(index === 0 ? 'image' : 'channel', volume))
  if (masked) inputs.push(recordInput('mask', masked.mask))
  opened = { key: source.key, scan, inputs, warnings: [...warnings, ...(masked?.warnings ?? [])] }
  return opened
}

export async function followStrokes(
  compute: Compute,
  source: StrokeScan,
  strokes: ScanSource,
): Promise<Pick<Opened, 'inputs' | 'warnings'> & { prediction?: Prediction }> {
  const { scan, inputs, warnings } = await openStrokeScan(compute, source)
  const { map } = await readLabelMap(strokes)
  return {
    prediction: predictFromStrokes(compute, scan, map),
    inputs: [...inputs, recordInput('strokes', map)],
    warnings,
  }
}
