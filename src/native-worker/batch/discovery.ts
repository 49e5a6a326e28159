import { createHash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { blame, InputError, quoted } from '../../core/errors.ts'
import { safeFileName } from '../../formats/file-name.ts'
import type { ChannelSource } from '../segmentation/inputs.ts'
import { subjectsInBids } from './from-bids.ts'
import { subjectsInFolder } from './from-folder.ts'
import { subjectsInList } from './from-list.ts'
import { planPath } from './store.ts'
import type { BatchSettings, Subject, SubjectFiles } from './subject.ts'

export interface CohortSource {
  /** A folder of subjects, a BIDS tree or a CSV list. */
  input: string
  /** For BIDS: the derivative whose `_dseg` files the results are compared with. */
  references?: string
}

export function findSubjects(
  { input, references }: CohortSource,
  settings: BatchSettings,
  out: string,
): Promise<Subject[]> {
  return blame(input, async () => {
    const { channels = [] } = settings
    const isFolder = statSync(input).isDirectory()
    const isBids = isFolder && existsSync(join(input, 'dataset_description.json'))
    if (references && !isBids) throw new InputError('--references needs a BIDS tree, with its dataset_description.json')
    const isResults = (path: string): boolean => path === resolve(out) || existsSync(planPath(path))
    const found = isBids
      ? await subjectsInBids(resolve(input), channels[0], references && resolve(references))
      : isFolder
        ? await subjectsInFolder(resolve(input), channels, isResults)
        : await subjectsInList(input, channels)
    if (found.length === 0) throw new InputError('it holds no subjects')
    if (references && !found.some(({ reference }) => reference))
      throw new InputError(`${references} holds no _dseg file of these subjects`)
    const twice = Map.groupBy(found, ({ id }) => id.toLowerCase())
      .values()
      .find((same) => same.length > 1)
    if (twice)
      throw new InputError(
        `the subject ${quoted(twice[0].id)} is there ${twice.length} times; give each scan a name of its own`,
      )
    return found.map((subject) => ({ ...subject, folder: folderOf(subject.id) }))
  })
}

/** The name itself where that is safe; otherwise a checksum keeps it apart from names that are shortened alike. */
function folderOf(id: string): string {
  const safe = safeFileName(id)
  return safe === id ? id : `${safe || 'subject'}-${createHash('sha256').update(id).digest('hex').slice(0, 8)}`
}

/** Those named in the settings; otherwise all for a lesion model, and else the only one, `image` or `t1`. */
export function chooseChannels(
  { channels: found }: SubjectFiles,
  { workflow, channels: names, series }: BatchSettings,
): ChannelSource[] {
  const listed = found.map(({ name }) => quoted(name ?? 'image')).join(', ') || 'none'
  const named = (name: string): ChannelSource[] => found.filter((channel) => channel.name === name)
  const only = (name: string): ChannelSource => {
    const matches =
      found.length === 1 && (found[0].name ?? 'image') === 'image' && names?.length === 1
        ? [{ ...found[0], name }]
        : named(name)
    if (matches.length === 1) return matches[0]
    throw new InputError(`the subject has ${matches.length || 'no'} images named ${name}; it has ${listed}`)
  }
  if (found.length === 0) throw new InputError('the subject has no image')
  const usual = ['image', ...(workflow === 'brain' ? ['t1'] : [])].find((name) => named(name).length > 0)
  const chosen = names?.map(only) ?? (workflow === 'lesion' || found.length === 1 ? found : usual && [only(usual)])
  if (!chosen) throw new InputError(`the subject has several images (${listed}); choose with --channels`)
  // Alone, `image` says nothing of its contrast, and so fits any model of one channel.
  const name = chosen.length === 1 && chosen[0].name === 'image' ? undefined : chosen[0].name
  return chosen.with(0, { ...chosen[0], name, series: chosen[0].series ?? series })
}
