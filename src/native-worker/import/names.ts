const MASK_WORD = /^(labels?|labelmap|masks?|a?d?seg|segmentation|gt|truth|roi|lesions?)$/
const CONTRAST = /(?<![a-z])(t[12](ce?|gd|[wnf])?|pdw?|flair|ir|dwi|adc|ct|pet|image|img|brain|000\d$)(?![a-z\d])/g

/** The words and numbers of a name, but for those that only say which contrast it is. */
export function wordsOf(name: string): string[] {
  return (
    name
      .toLowerCase()
      .replaceAll(CONTRAST, ' ')
      .match(/\p{L}+|\d+/gu) ?? []
  )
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
