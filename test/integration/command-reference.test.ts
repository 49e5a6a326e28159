import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { commandReference } from '../../scripts/command-reference.ts'

test('the command reference is current; `npm run docs` rewrites it', () => {
  expect(readFileSync(new URL('../../docs/commands.md', import.meta.url), 'utf8').replaceAll('\r', '')).toBe(
    commandReference(),
  )
})
