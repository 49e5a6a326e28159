import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { seededRandom } from '../../src/core/random.ts'
import { signalSolvers, startServe } from '../served.ts'
import { User } from './user.ts'

const ACTIVITIES = ['import', 'edit', 'segment', 'export'] as const
const KILLED = /fetch failed|terminated|solver stopped unexpectedly/

type Tally = Record<string, { appKills: number; solverKills: number; acknowledged: number; interrupted: number }>

/** Each round repeats one activity, and kills the app or its solvers at a random moment of it. */
export async function soak(rounds: number, seed: number, onRound?: (round: number) => void): Promise<Tally> {
  const random = seededRandom(seed)
  const folder = mkdtempSync(join(tmpdir(), 'lamina-soak-'))
  const library = join(folder, 'library')
  const user = new User(folder, seededRandom(seed + 1))
  const tally: Tally = {}
  let served = await startServe(library)
  try {
    await user.begin(served.api)
    // The moments are spread over a little more than what each activity takes on this machine.
    const spanMs: Record<string, number> = {}
    for (const activity of ACTIVITIES) {
      const start = performance.now()
      await user[activity](served.api)
      spanMs[activity] = Math.max(400, 2 * (performance.now() - start))
      await user.verify(served.api)
    }
    for (let round = 0; round < rounds; round++) {
      onRound?.(round + 1)
      const activity = ACTIVITIES[round % ACTIVITIES.length]
      // Saving a stroke needs no solver.
      const killsApp = activity === 'edit' || Math.floor(round / ACTIVITIES.length) % 3 !== 1
      const counts = (tally[activity] ??= { appKills: 0, solverKills: 0, acknowledged: 0, interrupted: 0 })
      const killing = new AbortController()
      const working = (async () => {
        for (; !killing.signal.aborted; counts.acknowledged++) await user[activity](served.api)
      })().catch((error: Error) => error)
      await delay(random() * spanMs[activity])
      killing.abort()
      if (killsApp) await served.stop('SIGKILL')
      else signalSolvers(served, 'SIGKILL')
      counts[killsApp ? 'appKills' : 'solverKills']++
      const error = await working
      if (error && !KILLED.test(error.message)) throw error
      if (error) counts.interrupted++
      if (killsApp) served = await startServe(library)
      await user.verify(served.api)
    }
    assert.deepEqual((await served.api.run('archives/check')).problems, [])
  } finally {
    await served.stop()
  }
  // After a failure the folder stays, to be looked at.
  rmSync(folder, { recursive: true })
  return tally
}
