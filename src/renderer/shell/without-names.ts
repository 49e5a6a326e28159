/** As `quoted` in core/errors.ts marks it. */
const NAME = /“[^”]*”/g
/** A path may hold spaces, so it is taken to run to the ": " that leads to a reason, or to the end of the line. */
const PATH = /(?<![^\s'"(])(?:\/(?=\S)|[a-z]:[\\/]|\\\\).*?(?=: |$)/gim
/** Nothing shows where an unmarked file name starts, so the rest of its clause goes too. */
const CLAUSE_WITH_FILE =
  /(?<=^|[:;] )(?:(?![:;] ).)*\.(?:nii|nrrd|nhdr|mh[ad]|hdr|img|dcm|png|jpe?g|mat|zip)\b.*?(?=[:;] |$)/gim

export function withoutNames(message: string): string {
  return message
    .replace(NAME, '(hidden name)')
    .replace(PATH, '(hidden path)')
    .replace(CLAUSE_WITH_FILE, '(hidden names)')
}
