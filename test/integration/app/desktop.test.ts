import { fork, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { Api } from '../../../scripts/served.ts'
import { LAMINA } from '../../support/cli.ts'
import { scratchFolder } from '../../support/files.ts'
import { addCase, contentOf, serve } from '../../support/service.ts'

const MAIN = resolve(import.meta.dirname, '../../../out/main/index.js')
const STAND_IN = pathToFileURL(resolve(import.meta.dirname, '../../support/electron-stand-in.js')).href

test('the built desktop host, over a stand-in for Electron, confines its window and runs jobs', async (context) => {
  context.skip(!existsSync(MAIN), 'needs `npm run build`')
  const library = join(scratchFolder(), 'library')
  const env = { ...process.env, LAMINA_LIBRARY: library }
  const main = fork(MAIN, { execArgv: ['--import', STAND_IN], serialization: 'advanced', env })
  onTestFinished(() => void main.kill())
  const [{ url, calls }] = await once(main, 'message')
  expect(calls).toEqual(
    expect.arrayContaining([
      ['network', expect.arrayContaining(['http://*/*', 'https://*/*']), { cancel: true }],
      ['permission', false],
      ['open', { action: 'deny' }],
      ['BrowserWindow', { preload: true, sandbox: true, contextIsolation: true, spellcheck: false }],
    ]),
  )
  async function load(path, init) {
    main.send({ url: new URL(path, url).href, init })
    const [{ body, ...rest }] = await once(main, 'message')
    return new Response(body, rest)
  }

  const page = await load('.')
  expect(page.headers.get('content-security-policy')).toMatch("default-src 'none'")
  const script = await load(/src="(.+?)"/.exec(await page.text())[1])
  expect(script.headers.get('content-type')).toMatch('javascript')
  const api = new Api((path, init) => load(`api/${path}`, init))
  expect((await api.post('paths/pick', { title: 'Import', kind: 'folder' })).paths).toContain('openDirectory')
  await addCase(api)
  const content = await contentOf(api)
  main.send('close')
  expect(await once(main, 'exit')).toEqual([0, null])
  expect(await contentOf((await serve(library)).api)).toEqual(content)
})

test('with no display, a bare command says so and serves the app', { skip: process.platform !== 'linux' }, async () => {
  const env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '', LAMINA_LIBRARY: join(scratchFolder(), 'library') }
  const child = spawn(process.execPath, [LAMINA], { env })
  const [[said], [url]] = await Promise.all([once(child.stderr, 'data'), once(child.stdout, 'data')])
  onTestFinished(async () => void (child.kill(), await once(child, 'exit')))
  expect(String(said)).toMatch('There is no display, so Lamina runs in a browser')
  expect(await (await fetch(`${String(url).trim()}api/series`)).json()).toEqual([])
})
