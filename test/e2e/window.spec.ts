// What only the desktop app has.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { promisify } from 'node:util'
import { ballImage, ballMask } from '../support/scans.ts'
import { expect, test } from './support/app.ts'
import { button, labelRow, makeSaving, openVolumes, stage, startBlank, stored } from './support/workspace.ts'

const closeWindow = (app) => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())

/** Presses the button of that name in each message box. Resolves to a way of reading their messages. */
async function answerBoxes(app, name) {
  await app.electron.evaluate(({ dialog }, name) => {
    globalThis.asked = []
    dialog.showMessageBox = async (_window, { message, buttons }) => {
      globalThis.asked.push(message)
      return { response: buttons.indexOf(name) }
    }
  }, name)
  return () => app.electron.evaluate(() => globalThis.asked)
}

async function paint(app, saving) {
  const seriesId = await openVolumes(app, { image: ballImage() })
  await startBlank(app.page)
  await makeSaving(app.page, saving)
  await stage(app.page, 'Axial').click()
  return seriesId
}

test('closing waits for an edit that is being saved, and asks nothing', async ({ app }) => {
  await answerBoxes(app, 'Stay')
  const seriesId = await paint(app, 'lag')
  await Promise.all([app.electron.waitForEvent('close'), closeWindow(app)])
  await app.start()
  expect(await stored(app, seriesId)).not.toEqual([])
})

for (const [field, key] of Object.entries({ 'Notes on the series': 'notes', 'Series name': 'name' })) {
  test(`closing keeps the ${key} being typed`, async ({ app }) => {
    await openVolumes(app, { image: ballImage() })
    await button(app.page, 'Library').click()
    await app.page.getByRole('textbox', { name: field }).fill('Left side')
    await Promise.all([app.electron.waitForEvent('close'), closeWindow(app)])
    await app.start()
    expect(await app.api.get('series')).toMatchObject([{ [key]: 'Left side' }])
  })
}

test("closing keeps a label's name that is being typed", async ({ app }) => {
  const seriesId = await openVolumes(app, { image: ballImage(), labels: ballMask() })
  await expect(labelRow(app.page, 'Label 1')).toContainText('ml')
  await labelRow(app.page, 'Label 1').getByText('Label 1').dblclick()
  await app.page.keyboard.type('Graft')
  await Promise.all([app.electron.waitForEvent('close'), closeWindow(app)])
  await app.start()
  expect((await app.api.get(`segmentations/of-series/${seriesId}`)).at(-1).labels[0].name).toBe('Graft')
})

test('closing asks about edits that cannot be saved', async ({ app }) => {
  const asked = await answerBoxes(app, 'Stay')
  await paint(app, 'fail')
  await closeWindow(app)
  await closeWindow(app)
  await expect.poll(asked).toEqual(['Your latest edits are not saved.'])
  await expect(app.page.getByRole('alert')).toContainText('The disk is full')

  await answerBoxes(app, 'Close and lose them')
  await Promise.all([app.electron.waitForEvent('close'), closeWindow(app)])
  await app.start()
})

test('a second start ends at once, and the first goes on', async ({ app }) => {
  const [program, ...args] = await app.electron.evaluate(() => process.argv)
  await promisify(execFile)(
    program,
    args.filter((arg) => !/^--(inspect|remote-debugging)/.test(arg)),
    { env: { ...process.env, LAMINA_LIBRARY: app.library } },
  )
  await button(app.page, 'Demo head').click()
  await expect(app.page.getByRole('navigation')).toContainText('Demo head')
})

test('the page has no Node, and neither it nor its session reaches a server', async ({ app }) => {
  let requests = 0
  await using server = createServer((_request, response) => response.end(String(++requests))).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${server.address().port}/`
  expect(await app.page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined'])
  expect(await app.page.evaluate((url) => window.open(url), url)).toBeNull()
  await expect(app.electron.evaluate(({ net }, url) => net.fetch(url), url)).rejects.toThrow('ERR_BLOCKED_BY_CLIENT')
  expect(requests).toBe(0)
})
