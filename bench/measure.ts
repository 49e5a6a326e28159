import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import type { Volume } from '../src/core/volume/volume.ts'
import { writeNifti } from '../src/formats/nifti/write.ts'

export interface Measurement {
  seconds: number
  peakMb?: number
}

/** A line of a suite's table. `peer` was measured in the same run. */
export interface Row {
  task: string
  input: string
  ours?: Measurement
  /** The same job through the app's service. */
  app?: Measurement
  peer?: Measurement & { name: string }
  /** Accuracy, or whatever else qualifies the figures. */
  note?: string
}

/** The default export of a file in `suites/`. */
export type Suite = () => Iterable<Row> | AsyncIterable<Row>

/** Thrown by a suite that cannot run here. */
export class Unavailable extends Error {}

const ROOT = resolve(import.meta.dirname, '..')
const DATA = process.env.LAMINA_DATA ?? resolve(ROOT, '../shared/data')
const PEERS = process.env.LAMINA_PEERS
const scratchRoot = mkdtempSync(join(tmpdir(), 'lamina-bench-'))
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }))

export function scratchFolder(): string {
  return mkdtempSync(join(scratchRoot, 'run-'))
}

/** The path of a real scan. */
export function realData(path: string): string {
  if (!existsSync(join(DATA, path))) throw new Unavailable(`needs ${path} in the folder that LAMINA_DATA names`)
  return join(DATA, path)
}

/** The path of a peer's program (`python` for the Python ones), from the environment that LAMINA_PEERS names or PATH. */
export function findPeer(program: string): string | undefined {
  const folders = PEERS ? [join(PEERS, 'bin')] : program === 'python' ? [] : process.env.PATH!.split(delimiter)
  return folders.map((folder) => join(folder, program)).find(existsSync)
}

/** Runs a whole command under GNU time, on all cores. */
export function timeCommand(program: string, ...args: (string | number)[]): Measurement & { stdout: string } {
  const report = join(scratchRoot, 'time')
  const env = { ...process.env, ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS: String(availableParallelism()) }
  const start = performance.now()
  const done = spawnSync('time', ['-f', '%M', '-o', report, program, ...args.map(String)], {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  const seconds = (performance.now() - start) / 1000
  if (done.error) throw new Unavailable('needs GNU time')
  if (done.status !== 0) throw new Error(`${program} exited with ${done.status}: ${done.stderr}`)
  return { seconds, peakMb: Number(readFileSync(report, 'utf8')) / 1024, stdout: done.stdout }
}

export function timeLamina(...args: (string | number)[]): Measurement & { stdout: string } {
  return timeCommand(process.execPath, join(ROOT, 'bin/lamina.js'), ...args)
}

/** Runs a script of `peers/`, where the peers' Python is installed. */
export function timePython(script: string, ...args: (string | number)[]): ReturnType<typeof timeCommand> | undefined {
  const python = findPeer('python')
  return python ? timeCommand(python, join(ROOT, 'bench/peers', script), ...args) : undefined
}

/** The fastest of several runs, which is the one least disturbed. */
export function fastestOf<Result extends Measurement>(runs: number, measure: () => Result): Result {
  return Array.from({ length: runs }, measure).reduce((best, run) => (run.seconds < best.seconds ? run : best))
}

export function timeCall(call: () => unknown): Measurement {
  const start = performance.now()
  call()
  return { seconds: (performance.now() - start) / 1000 }
}

export async function timeStep(step: () => unknown): Promise<Measurement> {
  const start = performance.now()
  await step()
  return { seconds: (performance.now() - start) / 1000 }
}

/** Writes a volume to a scratch file, and gives its path. */
export async function saved(volume: Volume): Promise<string> {
  const path = join(scratchFolder(), 'volume.nii.gz')
  await writeNifti(path, volume)
  return path
}
