import { z } from 'zod'
import type { AddCommand } from '../command.ts'
import { parsedBy } from '../options.ts'
import type { ServeOptions } from '../serve/server.ts'

const addServe: AddCommand = ({ program }) =>
  program
    .command('serve')
    .description('run the app in a browser, on this machine only')
    .option('--port <n>', 'the port to listen on (default: a free one)', parsedBy(z.int().min(0).max(65535), Number))
    .option('--library <dir>', "the library's folder (default: the desktop app's)")
    .action(async (options: ServeOptions) => (await import('../serve/server.ts')).serveApp(options))

export default addServe
