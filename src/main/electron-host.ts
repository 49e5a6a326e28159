import { join } from 'node:path'
import { BrowserWindow, dialog, utilityProcess, type OpenDialogOptions } from 'electron'
import type { Host } from '../service/host.ts'

/** Paths are relative to the built host in `out/main`. */
export const electronHost: Host = {
  pageFolder: join(import.meta.dirname, '../renderer'),

  startSolver({ onMessage, onExit }) {
    const options = { serviceName: 'Lamina solver', stdio: 'ignore' } as const
    const child = utilityProcess.fork(join(import.meta.dirname, '../node/solver.cjs'), [], options)
    child.on('message', onMessage).on('exit', onExit)
    // A fatal error is followed by 'exit', but with no listener it would be thrown in this process.
    child.on('error', () => {})
    return {
      send: (order) => child.postMessage(order),
      // A process that has not spawned yet cannot be killed.
      kill: () => void (child.pid === undefined ? child.once('spawn', () => child.kill()) : child.kill()),
    }
  },

  async pickPaths({ title, kind, multiple }) {
    // Windows and Linux cannot offer files and folders in one dialog.
    const properties: OpenDialogOptions['properties'] =
      kind === 'file' ? ['openFile'] : ['openDirectory', 'createDirectory']
    if (multiple) properties.push('multiSelections')
    // The names of patients' files stay out of the system's list of recent documents.
    properties.push('dontAddToRecent')
    const { canceled, filePaths } = await dialog.showOpenDialog(BrowserWindow.getAllWindows()[0], { title, properties })
    return canceled ? [] : filePaths
  },
}
