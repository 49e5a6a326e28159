// Installs the npm package in empty folders, from a tarball and from git (so as last committed), on Node 20 and 24, and
// runs real jobs with each. Nothing but Node, npm, git and a shell is on the PATH: no compiler, and no Python.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expectWorks } from './exercise.ts'
import { writeInputs } from './inputs.ts'

/** The last three are for git's own scripts. */
const TOOLS = ['git', 'sh', 'basename', 'sed', 'uname']
const NPM_OF_NODE = { 20: 10, 24: 11 }

const root = mkdtempSync(join(tmpdir(), 'lamina-npm-'))
// This script's own npm and module paths must not reach the installs.
const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_PATH$|NODE$|INIT_CWD$)/.test(name))

function output(program: string, args: string[], options = {}): string {
  return execFileSync(program, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], ...options }).trim()
}

function installInNewFolder(name: string, packages: string[], env: NodeJS.ProcessEnv): string {
  const folder = join(root, name)
  mkdirSync(folder)
  writeFileSync(join(folder, 'package.json'), '{}')
  output('npm', ['install', '--no-audit', '--no-fund', '--loglevel=error', ...packages], { cwd: folder, env })
  return join(folder, 'node_modules', '.bin')
}

/** A machine with that Node, and the npm that comes with it. */
function bareEnvironment(node: string, npm: number): NodeJS.ProcessEnv {
  const env = Object.fromEntries(inherited)
  const bin = installInNewFolder(`node-${node}`, [`node@${node}`, `npm@${npm}`], env)
  for (const tool of TOOLS) symlinkSync(output('which', [tool]), join(bin, tool))
  return { ...env, PATH: bin }
}

const [{ filename }] = JSON.parse(output('npm', ['pack', '--json', '--silent', '--pack-destination', root]))
const sources = { tarball: join(root, filename), git: `git+${pathToFileURL('.')}` }
await writeInputs(root)
for (const [node, npm] of Object.entries(NPM_OF_NODE)) {
  const env = bareEnvironment(node, npm)
  const versions = `Node ${output('node', ['--version'], { env })}, npm ${output('npm', ['--version'], { env })}`
  for (const [form, source] of Object.entries(sources)) {
    const bin = installInNewFolder(`${form}-${node}`, [source], env)
    await expectWorks({ command: join(bin, 'lamina'), env, inputs: root })
    console.log(`ok: ${form}, ${versions}`)
  }
}
rmSync(root, { recursive: true })
