const MAX_CHARACTERS = 50

/** Letters and digits of any script, joined by hyphens: safe in a file name on every system. May be empty. */
export function safeFileName(text: string): string {
  const words = text.normalize('NFC').match(/[\p{L}\p{M}\p{N}_]+(?:\.[\p{L}\p{N}]+)*/gu) ?? []
  return [...words.join('-')].slice(0, MAX_CHARACTERS).join('').replace(/[-.]$/, '')
}
