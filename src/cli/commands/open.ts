import type { AddCommand } from '../command.ts'

const addOpen: AddCommand = ({ program }) =>
  program
    // Only a bare `lamina` means this, so that a mistyped command is still called one.
    .command('open', { isDefault: process.argv.length <= 2 })
    .description('open the desktop app, or serve it where that is not possible (the default)')
    .action(async () => {
      const reason = await (await import('../desktop.ts')).runDesktop()
      if (!reason) return
      console.error(`${reason}, so Lamina runs in a browser instead.`)
      await (await import('../serve/server.ts')).serveApp({})
    })

export default addOpen
