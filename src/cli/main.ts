import { Command, CommanderError } from 'commander'
import { z } from 'zod'
import { VERSION } from '../core/version.ts'
import { describeFailure } from '../native-worker/failure.ts'
import type { AddCommand } from './command.ts'
import { clearProgress } from './terminal.ts'

const EXIT_BAD_INPUT = 1
const EXIT_BAD_USAGE = 2

// Most schemas are used once, so compiling them costs more than it saves.
z.config({ jitless: true })

// A reader such as `head` may stop listening, which is no reason to stop the job or to complain.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

async function run(): Promise<void> {
  const program = new Command('lamina')
    .description('Segments brain tissue, knee bone and cartilage, and lesions, offline.')
    .version(VERSION)
    .showHelpAfterError('(--help shows the usage)')
    .exitOverride()
  const segment = program.command('segment').description('segment a scan')
  const train = program.command('train').description('learn a model from labelled cases')
  const commands = import.meta.glob<AddCommand>('./commands/*.ts', { import: 'default' })
  // `segment` and `train` run once per scan, so they load no other command.
  const named = `./commands/${process.argv.slice(2, 4).join('-')}.ts`
  const wanted = process.argv.length > 3 && named in commands ? [commands[named]] : Object.values(commands)
  for (const addCommand of await Promise.all(wanted.map((load) => load()))) addCommand({ program, segment, train })

  await program.parseAsync(process.argv, { from: 'node' })
}

run().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_USAGE
  } else {
    clearProgress()
    console.error(process.env.LAMINA_DEBUG ? error : `lamina: ${describeFailure(error).message}`)
    process.exitCode = EXIT_BAD_INPUT
  }
})
