import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { writeFileAtomically } from '../formats/atomic-file.ts'
import type { Library } from './library.ts'
import type { Model } from './records.ts'

export type ModelFacts = Pick<Model, 'workflow' | 'name' | 'summary'>

/** Copies the file at `path` into the empty folder `staging`, and takes that over. */
export async function addModel(library: Library, staging: string, path: string, facts: ModelFacts): Promise<Model> {
  const file = `model${extname(path).replaceAll(/[^\w.-]/g, '')}`
  await writeFileAtomically(join(staging, file), await readFile(path))
  return library.add<Model>(staging, { kind: 'model', file, ...facts })
}

export function modelPath(library: Library, model: Model): Promise<string> {
  return library.verifiedPath(model, model.file)
}
