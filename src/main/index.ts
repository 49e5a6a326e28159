import { app, BrowserWindow, dialog, protocol } from 'electron'
import { messageOf } from '../service/errors.ts'
import { defaultLibraryFolder } from '../service/host.ts'
import { startService } from '../service/service.ts'
import { electronHost } from './electron-host.ts'
import { confineSession, openWindow, SCHEME, setMenu } from './window.ts'

async function start(): Promise<void> {
  await app.whenReady()
  const service = await startService(defaultLibraryFolder(), electronHost)
  confineSession(service)
  app.once('will-quit', (event) => {
    event.preventDefault()
    void service.close().finally(() => app.exit())
  })
  setMenu()
  await openWindow()
}

function showWindow(): void {
  const [window] = BrowserWindow.getAllWindows()
  if (window?.isMinimized()) window.restore()
  window?.focus()
}

if (app.requestSingleInstanceLock()) {
  // Both must come before the app is ready. With no GPU, as on a remote desktop, WebGL needs the software renderer.
  app.commandLine.appendSwitch('enable-unsafe-swiftshader')
  const privileges = { standard: true, secure: true, supportFetchAPI: true, stream: true, codeCache: true }
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }])
  app.on('second-instance', showWindow)
  app.on('window-all-closed', () => app.quit())
  // Not awaited: Electron becomes ready only once this module has finished loading.
  start().catch((error) => {
    dialog.showErrorBox('Lamina cannot start', messageOf(error))
    app.exit(1)
  })
} else {
  app.quit()
}
