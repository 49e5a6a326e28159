import { join } from 'node:path'
import { BrowserWindow, Menu, session, type MenuItemConstructorOptions } from 'electron'
import type { Service } from '../service/service.ts'
import { ask } from './ask.ts'
import { closeOnceSaved } from './closing.ts'

export const SCHEME = 'lamina'
const PAGE = `${SCHEME}://app/`

/** Lets the page reach the service and nothing else. */
export function confineSession(service: Service): void {
  const { defaultSession } = session
  defaultSession.protocol.handle(SCHEME, (request) => service.fetch(request))
  const network = { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] }
  defaultSession.webRequest.onBeforeRequest(network, (_details, answer) => answer({ cancel: true }))
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  defaultSession.setPermissionCheckHandler(() => false)
  // The spellchecker downloads dictionaries for its languages, even while it is off.
  defaultSession.setSpellCheckerEnabled(false)
  defaultSession.setSpellCheckerLanguages([])
}

/** The page has its own menus. macOS needs these for the usual shortcuts, and elsewhere Alt shows them. */
export function setMenu(): void {
  const view: MenuItemConstructorOptions = {
    label: 'View',
    submenu: [{ role: 'resetZoom' }, { role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'togglefullscreen' }],
  }
  const mac: MenuItemConstructorOptions[] = [{ role: 'appMenu' }, { role: 'editMenu' }, view, { role: 'windowMenu' }]
  Menu.setApplicationMenu(Menu.buildFromTemplate(process.platform === 'darwin' ? mac : [{ role: 'fileMenu' }, view]))
}

export async function openWindow(): Promise<void> {
  const window = new BrowserWindow({
    width: 1366,
    height: 768,
    minWidth: 1024,
    minHeight: 640,
    backgroundColor: '#101317',
    autoHideMenuBar: true,
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  })
  const { webContents } = window
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.on('will-navigate', (event) => event.preventDefault())
  closeOnceSaved(window)
  webContents.on('render-process-gone', async (_event, { reason }) => {
    if (reason === 'clean-exit') return
    const question = { message: 'The window has crashed. Saved work is safe.', buttons: ['Reopen', 'Quit'] }
    const response = await ask(window, { type: 'error', cancelId: 1, ...question })
    if (response === 0) void webContents.loadURL(PAGE)
    else window.destroy()
  })
  window.maximize()
  // Closing the window while it loads is no failure.
  await window.loadURL(PAGE).catch((error) => window.isDestroyed() || Promise.reject(error))
}
