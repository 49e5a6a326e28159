// Writes docs/commands.md from the built command's own help.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'

const ROOT = resolve(import.meta.dirname, '..')

const INTRODUCTION = `# Commands

\`npm run docs\` writes this page from \`lamina --help\`. In a checkout the command is \`node bin/lamina.js\`.

An input is a DICOM folder or file, or a volume file: see [Formats](formats.md). Results go to stdout, and progress and
warnings to stderr. An \`--out\` folder is created, or may exist empty; \`--force\` overwrites an earlier result.

| Exit code | Meaning                                                   |
| --------- | --------------------------------------------------------- |
| 0         | Success                                                   |
| 1         | Bad input, with one message that names the file and cause |
| 2         | Bad usage                                                 |

\`LAMINA_LIBRARY\` names the library's folder. \`LAMINA_DEBUG=1\` shows the stack of an error.
`

function* sections(words: string[]): Generator<string> {
  const help = execFileSync(process.execPath, [resolve(ROOT, 'bin/lamina.js'), ...words, '--help'], {
    encoding: 'utf8',
  })
  const children = [...(help.split('\nCommands:\n')[1] ?? '').matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name)
  if (words.length === 0 || children.length === 0)
    yield `## ${['lamina', ...words].join(' ')}\n\n\`\`\`text\n${help}\`\`\`\n`
  for (const child of children) if (child !== 'help') yield* sections([...words, child])
}

export function commandReference(): string {
  return [INTRODUCTION, ...sections([])].join('\n')
}

if (import.meta.main) writeFileSync(resolve(ROOT, 'docs/commands.md'), commandReference())
