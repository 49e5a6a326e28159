import { dialog, type BrowserWindow, type MessageBoxOptions } from 'electron'

/** Resolves to the index of the button that was pressed. It must not block: the service runs in this process. */
export async function ask(window: BrowserWindow, question: MessageBoxOptions): Promise<number> {
  return (await dialog.showMessageBox(window, { title: 'Lamina', ...question })).response
}
