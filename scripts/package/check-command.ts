// Tries the `lamina` command at the path given, such as that of a desktop app just built or installed.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { expectWorks } from './exercise.ts'
import { writeInputs } from './inputs.ts'

const inputs = mkdtempSync(join(tmpdir(), 'lamina-check-'))
await writeInputs(inputs)
await expectWorks({ command: resolve(process.argv[2]), env: process.env, inputs })
rmSync(inputs, { recursive: true, maxRetries: 5 })
console.log('It serves the app, reads compressed DICOM, and segments a brain and a knee.')
