import { mkdirSync, mkdtempSync, existsSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import { _electron, test as base, expect } from '@playwright/test'
import { launchBrowser } from '../../../scripts/browser.ts'
import { Api, signalSolvers, startServe } from '../../../scripts/served.ts'
import { electronBinary, whyNoDesktop } from '../../../src/cli/desktop.ts'
import { SHARED_DATA } from '../../support/shared-data.ts'

export { expect }

const ROOT = resolve(import.meta.dirname, '../../..')
const VIEWPORT = { width: 1366, height: 768 }

async function inBrowser(library, browser) {
  const served = await startServe(library)
  const context = await browser.newContext({ viewport: VIEWPORT })
  const page = await context.newPage()
  return {
    page,
    home: served.url,
    signalSolvers: (signal) => signalSolvers(served, signal),
    async pick(path, click) {
      await click()
      await page.getByRole('textbox', { name: 'Path', exact: true }).fill(path)
      await page.getByRole('button', { name: /^Choose/ }).click()
    },
    async stop(signal) {
      await context.close()
      await served.stop(signal)
    },
  }
}

async function onDesktop(library) {
  const electron = await _electron.launch({
    executablePath: electronBinary(),
    args: [ROOT, `--user-data-dir=${library}-profile`],
    env: { ...process.env, LAMINA_LIBRARY: library },
  })
  const page = await electron.firstWindow()
  // The host answers a page that refuses to close. With no listener, Playwright would answer too, and fail.
  page.context().on('dialog', () => {})
  await page.waitForURL('lamina://app/')
  await page.setViewportSize(VIEWPORT)
  return {
    page,
    electron,
    home: 'lamina://app/',
    signalSolvers: (signal) =>
      electron.evaluate(({ app }, signal) => {
        for (const { name, pid } of app.getAppMetrics()) if (name === 'Lamina solver') process.kill(pid, signal)
      }, signal),
    async pick(path, click) {
      await electron.evaluate(({ dialog }, path) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] })
      }, path)
      await click()
    },
    async stop(signal) {
      if (signal) electron.process().kill(signal)
      await electron.close()
    },
  }
}

/** Lamina on an empty library, in either host. */
class App {
  /** Console errors, uncaught exceptions and requests to anywhere else. Any that are left fail the test. */
  problems = []
  #expected = []
  #launch
  #host

  /** Calls the service as the page does, for setting a test up. Reload to see what it changed. */
  api = new Api(async (path, { body, ...init } = {}) => {
    const binary = ArrayBuffer.isView(body) && [...new Uint8Array(body.buffer, body.byteOffset, body.byteLength)]
    const { status, base64 } = await this.page.evaluate(
      async ([path, init, body]) => {
        const response = await fetch(`api/${path}`, {
          ...init,
          body: Array.isArray(body) ? new Uint8Array(body) : body,
        })
        const reader = new FileReader()
        reader.readAsDataURL(await response.blob())
        await new Promise((resolve) => reader.addEventListener('load', resolve))
        return { status: response.status, base64: reader.result.split(',')[1] ?? '' }
      },
      [path, init, binary || body],
    )
    return new Response(Buffer.from(base64, 'base64'), { status })
  })

  constructor(launch) {
    this.#launch = launch
    /** For the test's own files. */
    this.folder = mkdtempSync(join(tmpdir(), 'lamina-e2e-'))
    this.library = join(this.folder, 'library')
  }

  /** A new page after every restart. */
  get page() {
    return this.#host.page
  }

  /** Undefined in a browser. */
  get electron() {
    return this.#host.electron
  }

  async start() {
    this.#host = await this.#launch(this.library)
    const { page, home } = this.#host
    const note = (problem) => this.#expected.some((pattern) => pattern.test(problem)) || this.problems.push(problem)
    page.on('console', (message) => message.type() === 'error' && note(`${message.text()} (${message.location().url})`))
    page.on('pageerror', (error) => note(error.stack ?? String(error)))
    page.on('request', (request) => {
      const url = request.url()
      if (!url.startsWith(home) && !/^(data|blob):/.test(url)) note(`a request for ${url}`)
    })
    await page.goto(home)
    await expect(page.getByRole('heading', { name: 'Lamina' })).toBeVisible()
  }

  /** `signal` such as 'SIGKILL' makes it a crash. */
  async restart(signal) {
    await this.stop(signal)
    await this.start()
  }

  async stop(signal) {
    this.page.removeAllListeners()
    await this.#host.stop(signal)
  }

  signalSolvers(signal) {
    return this.#host.signalSolvers(signal)
  }

  /** For a test that provokes an error. The browser logs every refused request, as "status of 400" or the like. */
  allowError(pattern) {
    this.#expected.push(pattern)
  }

  /** Clicks `button`, and answers the path picker that it opens. */
  pick(button, path) {
    return this.#host.pick(path, () => button.click())
  }

  /** Imports as a user does, from the library's screen. */
  async importPath(path) {
    const name = statSync(path).isDirectory() ? 'Import folder…' : 'Import files…'
    await this.pick(this.page.getByRole('button', { name }), path)
    await expect(this.page.getByText(/^(Imported \d|Nothing new was imported)/).first()).toBeVisible({
      timeout: 120_000,
    })
  }

  /** Imports through the service and opens the first series. Resolves to the import's report. */
  async open(...paths) {
    const report = await this.api.run('imports', { paths })
    await this.page.evaluate((id) => (location.hash = `series/${id}`), report.seriesIds[0])
    return report
  }

  /** A new folder for the test's own files. */
  newFolder(name) {
    mkdirSync(join(this.folder, name), { recursive: true })
    return join(this.folder, name)
  }

  async expectAccessible() {
    await this.page.waitForFunction(() =>
      document
        .getAnimations()
        .every(
          (animation) => animation.playState !== 'running' || animation.effect.getTiming().iterations === Infinity,
        ),
    )
    // The legacy mode opens no second page, which Electron cannot.
    const scan = new AxeBuilder({ page: this.page }).setLegacyMode().options({ preload: false })
    const { violations } = await scan.withTags(['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa']).analyze()
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    ).toEqual([])
  }
}

export const test = base.extend({
  chromium: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, provide, { project }) => {
      const browser = project.name === 'browser' ? await launchBrowser() : undefined
      await provide(browser)
      await browser?.close()
    },
    { scope: 'worker' },
  ],
  app: async ({ chromium }, provide, testInfo) => {
    testInfo.skip(!chromium && whyNoDesktop() !== undefined, whyNoDesktop())
    const app = new App((library) => (chromium ? inBrowser(library, chromium) : onDesktop(library)))
    await app.start()
    await provide(app)
    if (testInfo.status !== testInfo.expectedStatus)
      await app.page.screenshot({ path: testInfo.outputPath('failure.png') })
    await app.stop()
    rmSync(app.folder, { recursive: true, force: true })
    expect(app.problems).toEqual([])
  },
})

/** The path of a real scan. Skips the test, and says why, where the scans are not at hand. */
export function realScan(path) {
  const found = resolve(SHARED_DATA, path)
  test.skip(!existsSync(found), `needs ../shared/data/${path}`)
  return found
}
