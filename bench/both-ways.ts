// Times one job through the command line and through the app's service.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { startServe, type Api, type Served } from '../scripts/served.ts'
import { scratchFolder, timeLamina, timeStep, type Measurement, type Row } from './measure.ts'

const POLL_MS = 25
const PAGE_MB = 4096 / 2 ** 20

export interface BothWays {
  api: Api
  row(task: string, command: (string | number)[], inApp: () => Promise<unknown>): Promise<Row>
}

/** The rows of `jobs`, which get an empty library of their own. */
export async function* bothWays(input: string, jobs: (ways: BothWays) => AsyncIterable<Row>): AsyncIterable<Row> {
  const served = await startServe(join(scratchFolder(), 'library'))
  try {
    yield* jobs({
      api: served.api,
      async row(task, command, inApp) {
        const ours = timeLamina(...command)
        // The command blocked this process, which has yet to notice that its idle connection was closed.
        await delay(50)
        return { task, input, ours, app: await timeInApp(served, inApp) }
      },
    })
  } finally {
    await served.stop()
  }
}

/** The memory is that of the service and all its solvers together, with what they kept from earlier jobs. */
async function timeInApp(served: Served, job: () => Promise<unknown>): Promise<Measurement> {
  let peakMb = 0
  const look = (): void => void (peakMb = Math.max(peakMb, residentMb(served.process.pid!)))
  const polling = setInterval(look, POLL_MS)
  const { seconds } = await timeStep(job).finally(() => clearInterval(polling))
  look()
  return { seconds, peakMb }
}

/** Of a process and its children, on Linux. */
function residentMb(id: number | string): number {
  try {
    const children = readFileSync(`/proc/${id}/task/${id}/children`, 'utf8').split(' ').filter(Boolean)
    const own = Number(readFileSync(`/proc/${id}/statm`, 'utf8').split(' ')[1]) * PAGE_MB
    return children.reduce((total, child) => total + residentMb(child), own)
  } catch {
    // It has just ended.
    return 0
  }
}
