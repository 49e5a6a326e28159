// Installs the packages if any is missing or outdated. Plain JavaScript, since it runs on the machine's own Node.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'

const read = (path) => JSON.parse(readFileSync(path, 'utf8'))
const { packages } = read('package-lock.json')

function isInstalled(name) {
  const manifest = `node_modules/${name}/package.json`
  return existsSync(manifest) && read(manifest).version === packages[`node_modules/${name}`].version
}

const names = Object.keys({ ...packages[''].dependencies, ...packages[''].devDependencies })
// The `node` package fetches its binary in an install script, which may have been skipped.
const hasNode = ['node', 'node.exe'].some((name) => existsSync(`node_modules/node/bin/${name}`))
if (!hasNode || !names.every(isInstalled)) {
  console.error('Installing packages...')
  const command = 'npm ci --include=dev --ignore-scripts=false --no-audit --no-fund --loglevel=error'
  process.exitCode = spawnSync(command, { shell: true, stdio: 'inherit' }).status ?? 1
}
