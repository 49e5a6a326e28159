#!/usr/bin/env node
const { enableCompileCache } = require('node:module')

// better-sqlite3 crashes on Node 20 with no message, so an older Node hands over to the one installed with Lamina.
if (Number.parseInt(process.versions.node) >= 24) {
  enableCompileCache()
  require('../out/node/cli.cjs')
} else {
  const manifest = require.resolve('node/package.json')
  const node = require('node:path').join(manifest, '..', require(manifest).bin.node)
  const child = require('node:child_process').spawn(node, process.argv.slice(1), { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  // The `node` package fetches its binary in an install script, which may have been skipped.
  child.on('error', () => {
    console.error('lamina: Node 24 is needed. Install it, or run `npm rebuild node` where Lamina is installed.')
    process.exit(1)
  })
  child.on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal]))
}
