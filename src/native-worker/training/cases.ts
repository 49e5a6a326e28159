import { readdir } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { blame, InputError, quoted } from '../../core/errors.ts'
import type { LabelMap } from '../../core/volume/labels.ts'
import type { Mask } from '../../core/volume/volume.ts'
import { readLabelMap, type ScanSource } from '../../formats/read.ts'
import { placeLabels } from '../place-labels.ts'
import { readChannels, type Channel, type StatedChannel } from '../segmentation/channels.ts'
import { readMask } from '../segmentation/inputs.ts'

/** The files of one labelled case, from a case folder or from the library. */
export interface CaseSource {
  /** What messages and reports call it. It is never stored in a model. */
  name: string
  channels: StatedChannel[]
  labels: ScanSource
  mask?: ScanSource
}

/** Everything lies on the grid of the first channel or, with no channels, of the labels. */
export interface LabelledCase {
  channels: Channel[]
  labels: LabelMap
  mask?: Mask
  /** Each starts with the case's name. */
  warnings: string[]
}

/** Files that travel with a volume: the voxels of a two-file format, and notes. */
const COMPANION = /^\.|\.(raw|zraw|img|json|txt|md|csv|bval|bvec)(\.gz)?$/i
const NOT_A_CHANNEL = /^(labels|mask)/

const stem = (entry: string): string => entry.split('.')[0].toLowerCase()

/**
 * Finds `<channel>.<ext>`, `labels.<ext>` and an optional `mask.<ext>`; each may also be a DICOM folder of that name.
 * Without `channelNames` every other volume is a channel, in alphabetical order.
 */
export async function findCaseFiles(
  folder: string,
  channelNames?: readonly string[],
): Promise<Omit<CaseSource, 'labels'> & { labels?: ScanSource }> {
  const entries = (await readdir(folder)).filter((entry) => !COMPANION.test(entry)).sort()
  const find = (name: string): ScanSource | undefined => {
    const matches = entries.filter((entry) => stem(entry) === name.toLowerCase())
    if (matches.length > 1)
      throw new InputError(`${folder}: more than one file is ${quoted(name)}: ${matches.map(quoted).join(', ')}`)
    return matches.length === 0 ? undefined : { path: join(folder, matches[0]) }
  }
  const names = channelNames ?? entries.map(stem).filter((name) => !NOT_A_CHANNEL.test(name))
  const channels = names.map((name) => {
    const source = find(name)
    if (source) return { name: name.toLowerCase(), ...source }
    throw new InputError(
      `${folder}: the case has no ${name}.<ext>; it holds ${entries.map(quoted).join(', ') || 'nothing'}`,
    )
  })
  return { name: basename(resolve(folder)), channels, labels: find('labels'), mask: find('mask') }
}

/** `findCaseFiles` for a case that must have labels. */
export async function findCase(folder: string, channelNames?: readonly string[]): Promise<CaseSource> {
  const { labels, ...files } = await findCaseFiles(folder, channelNames)
  if (!labels) throw new InputError(`${folder}: the case has no labels.<ext>`)
  return { ...files, labels }
}

export async function readCase(source: CaseSource): Promise<LabelledCase> {
  const { channels, warnings } = await readChannels(source.channels)
  const image = channels.at(0)
  const read = await readLabelMap(source.labels, image)
  const placed = await blame(source.labels.path, () => placeLabels(read.map, image?.volume ?? read.map, 'label map'))
  const labels = placed.map
  const masked = source.mask && (await readMask(source.mask, { volume: labels, dicom: image?.dicom }))
  const all = [...warnings, ...read.warnings, ...placed.warnings, ...(masked?.warnings ?? [])]
  return {
    channels,
    labels,
    mask: masked?.mask,
    warnings: [...new Set(all)].map((warning) => `${source.name}: ${warning}`),
  }
}
