import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium, type Browser } from '@playwright/test'

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge']
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
]
const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic']

/** The browser that LAMINA_BROWSER names, Playwright's own, or one of the machine's. */
function findBrowser(): string | undefined {
  const onPath = process.env.PATH!.split(delimiter).flatMap((folder) => PROGRAMS.map((name) => join(folder, name)))
  return process.env.LAMINA_BROWSER ?? [chromium.executablePath(), ...onPath, ...USUAL_PLACES].find(existsSync)
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: findBrowser(), args: [...OFFLINE, '--no-first-run'] })
}
