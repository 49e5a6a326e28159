// A folder of results: batch.json, and under subjects/ a folder for each with its outcome.json.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { mkdir, readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Outcome } from '../../core/cohort/outcome.ts'
import { InputError } from '../../core/errors.ts'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import type { Subject, Workflow } from './subject.ts'

const FORMAT_VERSION = 1
export const SUBJECTS = 'subjects'

export interface Plan {
  workflow: Workflow
  /** Stands for the settings, the model and Lamina's version. */
  settingsKey: string
  subjects: Pick<Subject, 'id' | 'folder'>[]
}

/** `unscaled`: the scan is a picture with no pixel size. */
export type SubjectResult = Outcome & { unscaled?: boolean }

export interface StoredOutcome {
  settingsKey: string
  /** Stands for the subject's files as they were. */
  inputsKey: string
  /** The results beside it. They go when new ones come, or a map left over would pass for one of those. */
  files: string[]
  outcome: SubjectResult
}

export const planPath = (out: string): string => join(out, 'batch.json')
export const subjectFolder = (out: string, { folder }: { folder: string }): string => join(out, SUBJECTS, folder)
export const outcomePath = (folder: string): string => join(folder, 'outcome.json')

export function keyOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16)
}

/** By sizes and times, not paths: a drive may be mounted elsewhere when a run resumes. */
export async function inputsKeyOf({ channels, mask, bones, reference, side }: Subject): Promise<string> {
  const stamp = async (path: string): Promise<unknown> => {
    const facts = await stat(path).catch(() => undefined)
    if (!facts?.isDirectory()) return [facts?.size, facts?.mtime.toISOString().slice(0, 19)]
    const names = (await readdir(path).catch(() => [])).filter((name) => !name.startsWith('.'))
    return Promise.all(names.sort().map((name) => stamp(join(path, name))))
  }
  const sources = [...channels, mask, bones, reference]
  const stamps = await Promise.all(
    sources.map(
      (source) => source && stamp(existsSync(source.path) ? source.path : source.path.replace(/#[^#]*$/, '')),
    ),
  )
  return keyOf([side, channels.map(({ name, series }) => [name, series]), stamps])
}

export async function writeRecord(path: string, record: Plan | StoredOutcome): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  await writeFileAtomically(path, `${JSON.stringify({ formatVersion: FORMAT_VERSION, ...record }, undefined, 2)}\n`)
}

/** Nothing where the file is absent or damaged: the work is then done again. */
export function readRecord<Stored extends Plan | StoredOutcome>(path: string): Stored | undefined {
  if (!existsSync(path)) return undefined
  try {
    const record = JSON.parse(readFileSync(path, 'utf8'))
    if (record?.formatVersion > FORMAT_VERSION)
      throw new InputError(`${path}: it was written by a newer version of Lamina`)
    return record?.formatVersion === FORMAT_VERSION ? record : undefined
  } catch (error) {
    if (error instanceof SyntaxError) return undefined
    throw error
  }
}

/** Earlier results stay listed, so that the next run replaces them. */
export async function recordFailure(
  { out, subject, settingsKey }: { out: string; subject: Subject; settingsKey: string },
  message: string,
): Promise<StoredOutcome> {
  const path = outcomePath(subjectFolder(out, subject))
  const files = readRecord<StoredOutcome>(path)?.files ?? []
  const record = {
    settingsKey,
    inputsKey: await inputsKeyOf(subject),
    files,
    outcome: { status: 'failed', message },
  } as const
  await writeRecord(path, record)
  return record
}
