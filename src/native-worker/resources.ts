import { join } from 'node:path'

/** A file in `resources/`, which is two folders up from the source and from the bundle alike. */
export function resourcePath(name: string): string {
  return join(import.meta.dirname, '../../resources', name)
}
