// Loaded into Lamina's processes by `gates.ts`. Before a file with a gate is opened, the process waits there.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'

const { openSync } = fs
const sleeper = new Int32Array(new SharedArrayBuffer(4))

fs.openSync = (path, ...rest) => {
  const gate = join(process.env.LAMINA_TEST_GATES, encodeURIComponent(path))
  if (fs.existsSync(gate)) {
    const waiting = join(gate, String(process.pid))
    fs.closeSync(openSync(waiting, 'w'))
    while (fs.existsSync(waiting)) Atomics.wait(sleeper, 0, 0, 5)
  }
  return openSync(path, ...rest)
}
syncBuiltinESMExports()
