// Holds a job at a known point of its work, so that a test can interrupt it there on a machine of any speed.
import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { onTestFinished, vi } from 'vitest'
import { scratchFolder } from './files.ts'

/** A gate for each scan, at which a Lamina that is started after this call waits whenever it is about to read it. */
export function gatesAt(...scans) {
  const folder = scratchFolder()
  vi.stubEnv('LAMINA_TEST_GATES', folder)
  vi.stubEnv('NODE_OPTIONS', `--import ${new URL('gate-keeper.js', import.meta.url)}`)
  onTestFinished(() => void vi.unstubAllEnvs())
  return scans.map((scan) => gateIn(join(folder, encodeURIComponent(scan))))
}

function gateIn(folder) {
  mkdirSync(folder)
  const open = () => rmSync(folder, { recursive: true })
  /** Resolves to the id of the process that waits. It is let through for as long as `isTime` is false. */
  async function reached(isTime = () => true) {
    for (; ; await delay(5)) {
      const [id] = readdirSync(folder)
      if (id && isTime()) return Number(id)
      if (id) rmSync(join(folder, id))
    }
  }
  async function killAndOpen() {
    process.kill(await reached(), 'SIGKILL')
    open()
  }
  return { reached, open, killAndOpen }
}
