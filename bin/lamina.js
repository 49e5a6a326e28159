#!/usr/bin/env node
import module from 'node:module'

// better-sqlite3 crashes on Node 20 with no message, so an older Node hands over to the one installed with Lamina.
if (Number.parseInt(process.versions.node) >= 24) {
  module.enableCompileCache()
  await import('../out/node/cli.js')
} else {
  const require = module.createRequire(import.meta.url)
  const node = require.resolve(`node/${require('node/package.json').bin.node}`)
  const child = require('node:child_process').spawn(node, process.argv.slice(1), { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code, signal) => process.exit(code ?? 128 + require('node:os').constants.signals[signal]))
}
