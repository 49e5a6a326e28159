import { setTimeout as delay } from 'node:timers/promises'
import type { BrowserWindow } from 'electron'
import { ask } from './ask.ts'

const RETRY_MS = 100
const PATIENCE_MS = 3000

/**
 * The page refuses to close while it holds edits that are not saved. They are saved through this process, so nothing
 * here may block it.
 */
export function closeOnceSaved(window: BrowserWindow): void {
  let closing: Promise<void> | undefined
  window.webContents.on('will-prevent-unload', () => {
    closing ??= retryThenAsk(window).finally(() => (closing = undefined))
  })
}

async function retryThenAsk(window: BrowserWindow): Promise<void> {
  for (let waitedMs = 0; waitedMs < PATIENCE_MS; waitedMs += RETRY_MS) {
    await delay(RETRY_MS)
    if (window.isDestroyed()) return
    window.close()
  }
  await delay(RETRY_MS)
  if (window.isDestroyed()) return
  const question = { message: 'Your latest edits are not saved.', buttons: ['Stay', 'Close and lose them'] }
  const response = await ask(window, { type: 'warning', cancelId: 0, ...question })
  if (response === 1) window.destroy()
}
