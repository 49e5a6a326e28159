// electron-builder assembles the Linux app for real, around a stand-in for Electron's binary that runs Node.
import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { expectSegments, expectServes } from '../../scripts/package/exercise.ts'
import { writeInputs } from '../../scripts/package/inputs.ts'

/** The marker that the fuses follow in Electron's binary, then their version, their number and their states. */
const FUSES = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09101100011'

describe.runIf(process.platform === 'linux')('the desktop package', () => {
  let root, unpacked, app, installed, connections

  function standInForElectron() {
    const folder = join(root, 'electron')
    mkdirSync(join(folder, 'resources'), { recursive: true })
    const watcher = join(root, 'watch-network.cjs')
    const note = `() => require('node:fs').appendFileSync('${connections}', new Error().stack)`
    writeFileSync(watcher, `require('node:diagnostics_channel').subscribe('net.client.socket', ${note})`)
    const start = `[ "$ELECTRON_RUN_AS_NODE" ] && exec '${process.execPath}' --require '${watcher}' "$@"`
    writeFileSync(join(folder, 'electron'), `#!/bin/sh\n${start}\nexit 1\n${FUSES}\n`, { mode: 0o755 })
    return folder
  }

  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), 'lamina package '))
    connections = join(root, 'connections')
    const settings = [`-c.electronDist=${standInForElectron()}`, `-c.directories.output=${root}`]
    execFileSync('npx', ['electron-builder', '--linux', 'dir', ...settings])
    unpacked = join(
      root,
      readdirSync(root).find((name) => name.endsWith('-unpacked')),
    )
    app = join(unpacked, 'resources/app')
    // The command is reached through a link, and finds no Node on its PATH.
    const bin = join(root, 'bin')
    mkdirSync(bin)
    symlinkSync(join(unpacked, 'resources/bin/lamina'), join(bin, 'lamina'))
    symlinkSync(execFileSync('which', ['readlink'], { encoding: 'utf8' }).trim(), join(bin, 'readlink'))
    installed = { command: join(bin, 'lamina'), env: { PATH: bin, HOME: root }, inputs: root }
    await writeInputs(root)
  })

  afterAll(() => rmSync(root, { recursive: true, force: true }))

  test.each([
    ['serves the app and imports compressed DICOM', () => expectServes(installed)],
    ['segments a brain', () => expectSegments(installed, 'brain')],
    ['segments a knee', () => expectSegments(installed, 'knee')],
  ])('%s, and opens no connection', async (_name, work) => {
    await work()
    expect(existsSync(connections) ? readFileSync(connections, 'utf8') : '').toBe('')
  })

  test('holds the window, but no second Node', () => {
    for (const path of [manifest.main, 'out/preload/index.cjs']) expect(existsSync(join(app, path)), path).toBe(true)
    expect(readdirSync(join(app, 'node_modules'))).toEqual(['@cornerstonejs', 'better-sqlite3'])
  })

  test("gives the window's process every package that it imports", () => {
    const code = readdirSync(join(app, 'out/main')).map((name) => readFileSync(join(app, 'out/main', name), 'utf8'))
    const imports = code.join('\n').matchAll(/(?:^import .*from |\bimport\()"(?!\.|electron")([^"]+)"/gm)
    const names = [...new Set(Array.from(imports, ([, name]) => name))]
    expect(names).toContain('better-sqlite3')
    const script = names.map((name) => `import '${name}'`).join('\n')
    execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: app, env: {} })
  })

  test('runs as Node, but takes no debugger and no options from the environment', async () => {
    const wire = await getCurrentFuseWire(join(unpacked, 'lamina-desktop'))
    const fuses = [
      'RunAsNode',
      'EnableNodeOptionsEnvironmentVariable',
      'EnableNodeCliInspectArguments',
      'GrantFileProtocolExtraPrivileges',
    ]
    expect(fuses.filter((name) => String.fromCharCode(wire[FuseV1Options[name]]) === '1')).toEqual(['RunAsNode'])
  })

  test("carries the models' terms and the libraries' licences", () => {
    const licences = readFileSync(join(app, 'out/LICENCES.txt'), 'utf8')
    for (const model of readdirSync(join(app, 'resources')).filter((name) => name.endsWith('.model'))) {
      expect(licences).toContain(readFileSync(join(app, 'resources', `${model}.md`), 'utf8').trim())
    }
    const names = [...Object.keys(manifest.dependencies), 'react', '@kitware/vtk.js', 'dicom-parser', 'OpenJPEG']
    for (const name of names) expect(licences).toMatch(new RegExp(`^-+\n${name}\\s`, 'm'))
  })
})
