// Given to `node --import`, it stands in for the `electron` module, so that the built desktop host runs under Node.
// It enforces the orders of calls that Electron documents. The test talks to it through the process's channel.
import { fork } from 'node:child_process'
import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { registerHooks } from 'node:module'

let ready = false
let handler
const calls = []
const windows = []

function recorder(name, when = true) {
  return (...args) => {
    if (ready !== when) throw new Error(`${name} must be called ${when ? 'after' : 'before'} the app is ready`)
    calls.push([name, ...args])
  }
}

export const app = Object.assign(new EventEmitter(), {
  requestSingleInstanceLock: () => true,
  commandLine: { appendSwitch: recorder('appendSwitch', false) },
  whenReady: () => new Promise((resolve) => setTimeout(() => resolve((ready = true)), 10)),
  quit: () => app.emit('will-quit', { preventDefault() {} }) || process.exit(),
  exit: (code) => process.exit(code),
})

export const protocol = { registerSchemesAsPrivileged: recorder('registerSchemesAsPrivileged', false) }

export const session = {
  defaultSession: {
    protocol: { handle: (_scheme, given) => (handler = given) },
    webRequest: {
      onBeforeRequest: ({ urls }, listener) => listener({}, (answer) => calls.push(['network', urls, answer])),
    },
    setPermissionRequestHandler: (listener) => listener({}, 'media', recorder('permission')),
    setPermissionCheckHandler: (listener) => calls.push(['permissionCheck', listener()]),
    setSpellCheckerEnabled: recorder('setSpellCheckerEnabled'),
    setSpellCheckerLanguages: recorder('setSpellCheckerLanguages'),
  },
}

export const Menu = { buildFromTemplate: (template) => template, setApplicationMenu: recorder('setApplicationMenu') }

export const dialog = {
  showOpenDialog: async (_window, { properties }) => ({ canceled: false, filePaths: properties }),
  showErrorBox: (title, message) => console.error(title, message),
}

export class BrowserWindow {
  static getAllWindows = () => windows
  webContents = Object.assign(new EventEmitter(), {
    setWindowOpenHandler: (listener) => calls.push(['open', listener()]),
  })
  maximize() {}

  constructor({ webPreferences }) {
    windows.push(this)
    recorder('BrowserWindow')({ ...webPreferences, preload: existsSync(webPreferences.preload) })
  }

  async loadURL(url) {
    process.send({ url, calls })
  }
}

export const utilityProcess = {
  fork(path) {
    recorder('fork')()
    const child = fork(path, ['--utility'], { serialization: 'advanced' })
    return Object.assign(child, { postMessage: (message) => child.send(message) })
  },
}

if (process.argv.includes('--utility')) {
  const on = (_event, listener) => process.on('message', (data) => listener({ data }))
  process.parentPort = { on, postMessage: (message) => process.send(message) }
} else {
  registerHooks({
    resolve: (name, context, next) => next(name === 'electron' ? import.meta.url : name, context),
  })
  process.on('message', async (message) => {
    if (message === 'close') return void app.emit('window-all-closed')
    const response = await handler(new Request(message.url, message.init))
    process.send({ status: response.status, headers: [...response.headers], body: await response.bytes() })
  })
}
