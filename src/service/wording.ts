/** Jobs advise in the command line's terms. Each flag becomes the app's control, or goes where there is none. */
const ADVICE: [flag: RegExp, inApp: string][] = [
  [/[,;] (or )?give --force.*/, ''],
  [/give --side( left or --side right)?/, 'choose the side'],
  [/give --accept-gaps/, 'tick "Segment although slices are missing"'],
  [/--references needs/, 'References need'],
  [/choose with --channels/, 'name those to use under Channels'],
  [/choose with --series NAME or FILE#NAME/, 'a batch takes one from the "series" column of a CSV list'],
]

export function inAppTerms(message: string): string {
  return ADVICE.reduce((text, [flag, inApp]) => text.replace(flag, inApp), message)
}
