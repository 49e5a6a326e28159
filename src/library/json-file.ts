import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { z } from 'zod'
import { writeFileAtomically } from '../formats/atomic-file.ts'
import type { Library } from './library.ts'

export interface JsonFile<Content> {
  read(): Promise<Content>
  change(changed: (content: Content) => Content): Promise<void>
}

/** A small file beside the database, for what is easily entered again. Missing or unreadable, it counts as `empty`. */
export function jsonFile<Content>(
  library: Library,
  name: string,
  schema: z.ZodType<Content>,
  empty: Content,
): JsonFile<Content> {
  const path = join(library.folder, name)
  const read = (): Promise<Content> =>
    readFile(path, 'utf8')
      .then((text) => schema.parse(JSON.parse(text)))
      .catch(() => empty)
  return {
    read,
    change: (changed) =>
      library.inTurn(name, async () => writeFileAtomically(path, JSON.stringify(changed(await read())))),
  }
}
