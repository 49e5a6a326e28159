import type { Outcomes } from '../native-worker/each-scan.ts'
import { printWarnings } from './terminal.ts'

const FILES_SHOWN = 5

/** The volumes' warnings, each once, and what was left out. A hospital CD has hundreds of files that are no images. */
export function printReadingNotes({
  volumes,
  failures,
  skipped,
}: Outcomes<{ name: string; warnings: string[] }>): void {
  const notes = Map.groupBy(
    volumes.flatMap(({ name, warnings }) => warnings.map((warning) => ({ name, warning }))),
    ({ warning }) => warning,
  )
  printWarnings([...notes].map(([warning, about]) => `${abridge(about.map(({ name }) => name))}: ${warning}`))
  const reasons = Map.groupBy(skipped, ({ reason }) => reason)
  printWarnings([...reasons].map(([reason, files]) => `left out ${abridge(files.map(({ path }) => path))}: ${reason}`))
  printWarnings(failures.map((failure) => `left out ${failure}`))
}

function abridge(names: string[]): string {
  const more = names.length - FILES_SHOWN
  return names.slice(0, FILES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '')
}
