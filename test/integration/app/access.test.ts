import { once } from 'node:events'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { dirname, join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../support/files.ts'
import { addCase, filesWithin, serve } from '../../support/service.ts'

/** `fetch` would tidy the path and refuse to set Host. */
async function statusOf(url, path, headers = {}, method = 'GET') {
  const { hostname, port } = new URL(url)
  const [response] = await once(request({ hostname, port, path, headers, method }).end(), 'response')
  response.resume()
  return response.statusCode
}

test('serve answers only with its token, and only to its own page', async () => {
  const { url } = await serve()
  const { hostname, pathname: token, origin } = new URL(url)
  expect(hostname).toBe('127.0.0.1')
  expect(token).not.toBe(new URL((await serve()).url).pathname)
  const series = `${token}api/series`
  expect(await statusOf(url, series)).toBe(200)
  expect(await statusOf(url, series, { origin })).toBe(200)
  expect(await statusOf(url, series, { host: 'localhost:9000' })).toBe(200)
  expect(await statusOf(url, token.slice(0, -1))).toBe(302)
  for (const path of ['/', '/api/series', `/${'x'.repeat(32)}/api/series`, `${token.slice(0, -2)}/api/series`]) {
    expect(await statusOf(url, path)).toBe(401)
  }
  for (const headers of [
    { host: 'other.example' },
    { host: '127.0.0.1.other.example' },
    { origin: 'http://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    expect(await statusOf(url, series, headers)).toBe(403)
    expect(await statusOf(url, `${token}api/archives/check`, headers, 'POST')).toBe(403)
  }
})

test('no path in a request leaves its folder', async () => {
  const { url, api, library } = await serve()
  const token = new URL(url).pathname
  for (const path of ['assets/..%2f..%2fnode/cli.cjs', 'assets/..%5c..%5cnode%5ccli.cjs', '..%2fnode/cli.cjs']) {
    expect(await statusOf(url, token + path)).toBe(404)
  }
  const { seriesId, maskId } = await addCase(api)
  await expect(api.bytes(`segmentations/${maskId}/maps/..%2F${seriesId}%2Fimage`)).rejects.toThrow('has no')
  const { id } = await api.post('imports/uploads')
  for (const path of ['../escaped', 'a/../../escaped', '/escaped', '..\\escaped']) {
    const sending = api.send('PUT', `imports/uploads/${id}?path=${encodeURIComponent(path)}`, Uint8Array.of(1))
    await expect(sending).rejects.toThrow('Invalid input')
  }
  expect(filesWithin(dirname(library)).filter((path) => path.includes('escaped'))).toEqual([])
})

test(
  'the library is for its owner only, and nothing of it is cached',
  { skip: process.platform === 'win32' },
  async () => {
    const library = join(scratchFolder(), 'library')
    const { api } = await serve(library)
    const { seriesId } = await addCase(api)
    expect(statSync(library).mode & 0o777).toBe(0o700)
    for (const path of ['series', `series/${seriesId}/voxels`, `series/${seriesId}/thumbnail`]) {
      expect((await api.send('GET', path)).headers.get('cache-control')).toBe('no-store')
    }
  },
)

test('markup, SQL, formulas and slashes in names stay text', async () => {
  const { api } = await serve()
  const { seriesId, maskId } = await addCase(api)
  const names = ['<b>bold</b>', `'); DROP TABLE items; --`, '=1+1', '../../a\\b']
  const labels = names.map((name, index) => ({ value: index + 1, name, colour: '#ff0000' }))
  await api.post(`segmentations/${maskId}/edits`, Uint32Array.of(1000, 9, 1, 3000, 9, 3, 5000, 9, 4))
  await api.patch(`segmentations/${maskId}`, { labels })
  for (const name of names) expect((await api.patch(`series/${seriesId}`, { name })).name).toBe(name)
  expect((await api.get(`segmentations/of-series/${seriesId}`))[0].labels).toEqual(labels)

  const outer = scratchFolder()
  const exported = async (format) =>
    (await api.run('exports', { segmentationId: maskId, format, folder: outer, name: names[3] })).path
  const report = readFileSync(await exported('report'), 'utf8')
  expect(report).toContain('bold')
  expect(report).not.toContain('<b>bold')
  const cells = parse(readFileSync(await exported('csv')), { bom: true }).flat()
  expect(cells.filter((cell) => cell.includes('=1+1'))).toEqual([`'=1+1`])
  expect(readdirSync(await exported('stl')).filter((name) => name.endsWith('.stl'))).toHaveLength(4)
  expect(readdirSync(outer)).toHaveLength(3)
})
