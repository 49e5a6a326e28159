import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'

export const LAMINA = resolve(import.meta.dirname, '../../bin/lamina.js')

/** Runs the built command. */
export function lamina(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [LAMINA, ...args.map(String)], { encoding: 'utf8' })
  return { status, stdout, stderr }
}
