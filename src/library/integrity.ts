import { join } from 'node:path'
import { readEdited } from './edits.ts'
import { checksumOf } from './item-folder.ts'
import type { Library } from './library.ts'
import type { Item } from './records.ts'

/** Reads every file of an item, as found in `folder`. */
export async function isIntact(folder: string, item: Item): Promise<boolean> {
  try {
    for (const [file, checksum] of Object.entries(item.checksums)) {
      if ((await checksumOf(join(folder, file))) !== checksum) return false
    }
    if (item.kind === 'segmentation') await readEdited(folder, item)
    return true
  } catch {
    return false
  }
}

/** Series come before their segmentations. With `seriesIds`, only those series and their segmentations. */
export function itemsOf(library: Library, seriesIds?: string[]): Item[] {
  const series = seriesIds?.map((id) => library.get('series', id)) ?? library.list('series')
  const segmentations = series.flatMap(({ id }) => library.list('segmentation', id))
  return [...series, ...segmentations, ...(seriesIds ? [] : library.list('model'))]
}
