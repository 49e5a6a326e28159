import { dirname, resolve, sep } from 'node:path'

const MASK_WORD = /^(labels?|labelmap|masks?|a?d?seg|segmentation|gt|truth|roi|lesions?)$/
const CONTRAST = /(?<![a-z])(t[12](ce?|gd|[wnf])?|pdw?|flair|ir|dwi|adc|ct|pet|image|img|brain)(?![a-z\d])/gi
/** Words that say how a scan was taken, and not of whom. */
const ACQUISITION =
  /^(swi|stir|bold|dess|mprage|spgr|[tf]se|gre|fs|fat|water|pre|post|[23]d|sag(ittal)?|cor(onal)?|ax(ial)?|tra|echo\d)$/i
/** As data sets name the folder beside `images`: `labelsTr`, `masks_test`, `ground truth`. */
const FOLDER_OF_MASKS = /^(labels?|masks?|segs?|segmentations?|gt|annotations?|ground.?truth)(t[rs])?(?!\p{L})/iu

/** The words and numbers of a name, but for those that only say which contrast it is. */
export function wordsOf(name: string): string[] {
  return (
    name
      .toLowerCase()
      .replaceAll(CONTRAST, ' ')
      .match(/\p{L}+|\d+/gu) ?? []
  )
}

/** What a name says of whom it shows: `P01` for `P01_T1_post`, and nothing for `flair`. */
export function subjectIn(name: string): string {
  const words = name.replaceAll(CONTRAST, ' ').match(/[\p{L}\p{M}\d]+/gu) ?? []
  return words.filter((word) => !ACQUISITION.test(word)).join(' ')
}

export const numbersOf = (name: string): string[] => wordsOf(name).filter((word) => /\d/.test(word))

export const isMaskWord = (word: string): boolean => MASK_WORD.test(word)

/** Whether the names are like `t1_mprage` and `t2_tse`, which tells of one subject's several contrasts. */
export function areContrasts(names: string[]): boolean {
  const leading = names.map(
    (name) =>
      name
        .toLowerCase()
        .matchAll(CONTRAST)
        .find(({ index }) => index === 0)?.[0],
  )
  return !leading.includes(undefined) && new Set(leading).size === names.length
}

/** nnU-Net numbers a case's channels from `_0000`, and names its mask without that number. */
export const caseOfChannel = (name: string): string | undefined => /^(.+)_000\d$/.exec(name)?.[1]

/** Other data sets number their patients as nnU-Net does its channels, and then the mask has the number too. */
export function withoutChannelNumber(scan: string, allScans: ReadonlySet<string>, mask: string): string {
  const stem = caseOfChannel(scan) ?? scan
  const isCase = allScans.has(`${stem}_0000`) && wordsOf(stem).length > 0
  return isCase && numbersOf(stem).length >= numbersOf(mask).length ? stem : scan
}

/** Whether the mask's folders differ from the scan's only in saying masks, as with `labels/train` and `images/train`. */
export function inMatchingFolders(maskPath: string, scanPath: string): boolean {
  const [ofMask, ofScan] = [maskPath, scanPath].map((path) => dirname(resolve(path)).split(sep))
  // In BIDS, the folder within `derivatives` is named after whatever made the masks.
  const own = ofMask.filter((folder, at) => !ofScan.includes(folder) && ofMask[at - 1] !== 'derivatives')
  return own.length > 0 && own.every((folder) => folder === 'derivatives' || FOLDER_OF_MASKS.test(folder))
}
