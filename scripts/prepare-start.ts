// Builds what has changed, and fetches Electron's binary where there is a display to show it on.
import { execSync, spawnSync } from 'node:child_process'
import { globSync, statSync } from 'node:fs'
import { electronBinary, hasDisplay } from '../src/cli/desktop.ts'

const BUILT = ['out/node/cli.cjs', 'out/main/index.js', 'out/renderer/index.html']
const DOWNLOAD_MS = 10 * 60_000

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0
const sources = globSync(['src/**/*', '*.config.ts', 'package*.json'])
if (Math.max(...sources.map(changedAt)) > Math.min(...BUILT.map(changedAt))) {
  console.error('Building...')
  execSync('npm run -s build', { stdio: 'inherit' })
}

if (hasDisplay() && !electronBinary()) {
  console.error('Downloading Electron...')
  // If this fails, the command that follows says that the binary is missing, and serves the app instead.
  spawnSync(process.execPath, ['node_modules/electron/install.js'], { stdio: 'ignore', timeout: DOWNLOAD_MS })
}
