// npm run bench [-- SUITE...] prints a Markdown table for each suite in bench/suites.
import { readdirSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { basename, join } from 'node:path'
import { Unavailable, type Measurement, type Row, type Suite } from './measure.ts'

const folder = join(import.meta.dirname, 'suites')
const named = process.argv.slice(2)
const suites = named.length > 0 ? named : readdirSync(folder).map((file) => basename(file, '.ts'))

const printRow = (cells: string[]): void => console.log(`| ${cells.join(' | ')} |`)

function describe(measurement?: Measurement): string {
  if (!measurement) return ''
  const { seconds, peakMb } = measurement
  return `${seconds.toFixed(seconds < 10 ? 2 : 1)} s${peakMb ? `, ${Math.round(peakMb)} MB` : ''}`
}

function cellsOf({ task, input, ours, app, peer, note = '' }: Row): string[] {
  const ratio = ours && peer ? (peer.seconds / ours.seconds).toFixed(1) : ''
  return [task, input, describe(ours), describe(app), peer ? `${peer.name}: ${describe(peer)}` : '', ratio, note]
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`)
for (const name of suites) {
  console.log(`\n## ${name}\n`)
  const heading = ['Task', 'Input', 'Lamina', 'In the app', 'Peer', 'Times faster', 'Note']
  printRow(heading)
  printRow(heading.map(() => '---'))
  const suite: Suite = (await import(`./suites/${name}.ts`)).default
  try {
    for await (const row of suite()) printRow(cellsOf(row))
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error
    console.log(`\nSkipped the rest: ${error.message}.`)
  }
}
