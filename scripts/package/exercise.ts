// Runs real jobs with an installed `lamina`, so that every kind of shipped file is loaded once.
import assert from 'node:assert/strict'
import { execFile, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { Api } from '../served.ts'
import { SLICES } from './inputs.ts'

export interface Installed {
  /** The path of the command. */
  command: string
  env: NodeJS.ProcessEnv
  /** Filled by `writeInputs`. The command runs here. */
  inputs: string
}

/** Enough to tell a working method from one that lost its model. Accuracy is measured elsewhere. */
const LEAST_DICE = 0.8
const WHITE_MATTER_OR_TIBIA = 3

/** Windows runs a .cmd file only through its shell. */
function invocation({ command }: Installed, args: string[]): [string, string[]] {
  return process.platform === 'win32' ? ['cmd', ['/c', command, ...args]] : [command, args]
}

async function run(installed: Installed, ...args: string[]): Promise<string> {
  const options = { env: installed.env, cwd: installed.inputs }
  return (await promisify(execFile)(...invocation(installed, args), options)).stdout
}

/** Needs the shipped model, the kernels and a second thread. */
export async function expectSegments(installed: Installed, anatomy: 'brain' | 'knee'): Promise<void> {
  const out = mkdtempSync(join(installed.inputs, 'out-'))
  await run(installed, 'segment', anatomy, `${anatomy}.nii`, '--threads', '2', '--out', out)
  const compared = await run(installed, 'compare', `${anatomy}-truth.nii`, join(out, 'labels.nii.gz'), '--json')
  const { dice } = JSON.parse(compared).labels.find(({ label }: { label: number }) => label === WHITE_MATTER_OR_TIBIA)
  assert(dice > LEAST_DICE, `the ${anatomy}'s Dice is ${dice}`)
}

/** Needs the page, the native module, a solver process and each codec. */
export async function expectServes(installed: Installed): Promise<void> {
  const library = mkdtempSync(join(installed.inputs, 'library-'))
  const child = spawn(...invocation(installed, ['serve', '--library', library]), {
    env: installed.env,
    cwd: installed.inputs,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  try {
    const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next()
    assert(url, '`lamina serve` did not start')
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())!
    assert.match(await (await fetch(new URL(script, url))).text(), /Lamina/)
    const api = new Api((path, init) => fetch(`${url}api/${path}`, init))
    const { seriesIds } = await api.run('imports', { paths: [join(installed.inputs, 'dicom')] })
    assert.deepEqual(await api.bytes(`series/${seriesIds[0]}/voxels`), SLICES.voxels)
  } finally {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f'])
    else child.kill()
    await exited
  }
}

export async function expectWorks(installed: Installed): Promise<void> {
  await expectServes(installed)
  await expectSegments(installed, 'brain')
  await expectSegments(installed, 'knee')
}
