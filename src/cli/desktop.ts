import { spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** Electron's binary, if it is installed. Importing the `electron` module instead would start a download. */
export function electronBinary(): string | undefined {
  // The installed app runs the command line on its own binary.
  if (process.versions.electron) return process.execPath
  try {
    const folder = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
    const binary = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'))
    return existsSync(binary) ? binary : undefined
  } catch {
    return undefined
  }
}

export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/** Undefined where the desktop app can be opened. */
export function whyNoDesktop(): string | undefined {
  if (!hasDisplay()) return 'There is no display'
  return electronBinary() ? undefined : "Electron's binary is not installed"
}

/** A start that fails does so at once, as where Linux denies Chromium its sandbox. */
const START_MS = 5000

/** Runs the desktop app until it is closed. Resolves to a reason if it could not be opened. */
export async function runDesktop(): Promise<string | undefined> {
  const reason = whyNoDesktop()
  if (reason) return reason
  const { ELECTRON_RUN_AS_NODE: _asNode, ...env } = process.env
  const started = performance.now()
  const child = spawn(electronBinary()!, [join(import.meta.dirname, '../..')], { stdio: 'inherit', env })
  const code = await new Promise<number | null>((resolve) => child.on('exit', resolve).on('error', () => resolve(null)))
  if (code !== 0 && performance.now() - started < START_MS) return 'The desktop app did not start'
  process.exitCode = code ?? 1
  return undefined
}
