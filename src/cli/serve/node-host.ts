import { fork } from 'node:child_process'
import { join } from 'node:path'
import type { Host } from '../../service/host.ts'

/** Paths are relative to the built command in `out/node`. */
export const nodeHost: Host = {
  pageFolder: join(import.meta.dirname, '../renderer'),
  startSolver({ onMessage, onExit }) {
    // What a codec prints may hold patient details.
    const child = fork(join(import.meta.dirname, 'solver.cjs'), {
      // Structured clones, as between Electron's processes.
      serialization: 'advanced',
      stdio: process.env.LAMINA_DEBUG ? 'inherit' : 'ignore',
    })
    child.on('message', onMessage).on('exit', onExit).on('error', onExit)
    return { send: (order) => child.send(order), kill: () => child.kill('SIGKILL') }
  },
}
