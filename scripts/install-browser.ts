// Makes sure that the end-to-end tests have a browser that starts.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { launchBrowser } from './browser.ts'

const canUseApt = process.getuid?.() === 0 && existsSync('/usr/bin/apt-get')
// Root on Debian is usually a container, which also lacks the libraries that Playwright's own download needs.
const WAYS = canUseApt
  ? [
      'apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium fonts-liberation',
      'playwright install --with-deps chromium',
    ]
  : ['playwright install chromium']

function browserStarts(): Promise<boolean> {
  return launchBrowser().then(
    (browser) => browser.close().then(() => true),
    () => false,
  )
}

while (!(await browserStarts())) {
  const command = WAYS.shift()
  if (!command) {
    console.error('The tests need Chromium, Chrome or Edge. Install one, or name its program in LAMINA_BROWSER.')
    process.exit(1)
  }
  console.error(`Installing a browser for the tests: ${command}`)
  spawnSync(command, { shell: true, stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
}
