import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import { basename, dirname, join, posix, win32 } from 'node:path'
import { InputError, quoted } from '../../core/errors.ts'
import { clamp } from '../../core/numbers.ts'
import { checkBytes } from '../limits.ts'

/** A file on a disk or in an archive. */
export interface InputFile {
  path: string
  size: number
  archived?: boolean
  /** Fewer bytes than asked for where the file ends. They may be shared, and so must not be changed. */
  read(start?: number, length?: number): Promise<Buffer>
  /** The file that a detached header names, whatever its letter case. `name` has passed `companion`. */
  beside(name: string): InputFile | undefined
}

const LARGEST_READ = 2 ** 30

export function diskFile(path: string, size: number = statSync(path).size): InputFile {
  return {
    path,
    size,
    // Synchronous calls read thousands of small files several times faster than the thread pool does.
    async read(start = 0, length = Infinity) {
      const wanted = clamp(size - start, 0, length)
      checkBytes(wanted)
      const bytes = Buffer.allocUnsafeSlow(wanted)
      const descriptor = openSync(path, 'r')
      try {
        for (let done = 0; done < wanted;) {
          const count = readSync(descriptor, bytes, done, Math.min(wanted - done, LARGEST_READ), start + done)
          if (count === 0) throw new InputError('changed while it was being read')
          done += count
        }
      } finally {
        closeSync(descriptor)
      }
      return bytes
    },
    beside(name) {
      const exact = join(dirname(path), name)
      if (isFile(exact)) return diskFile(exact)
      const match = readdirSync(dirname(path)).find((other) => other.toLowerCase() === name.toLowerCase())
      return match && isFile(join(dirname(path), match)) ? diskFile(join(dirname(path), match)) : undefined
    },
  }
}

function isFile(path: string): boolean {
  return Boolean(statSync(path, { throwIfNoEntry: false })?.isFile())
}

/** A path with forward slashes, or nothing if it would lead out of its folder on any system. */
export function pathWithin(name: string): string | undefined {
  const path = posix.normalize(name.replaceAll('\\', '/'))
  return win32.parse(path).root || path.split('/').includes('..') || path.includes('\0') ? undefined : path
}

/** The data file of a detached header, which has to lie in the header's folder or below it. */
export function companion(header: InputFile, ...names: string[]): InputFile {
  for (const name of names) {
    const path = pathWithin(name)
    if (!path) throw new InputError(`its data file, ${quoted(name)}, lies outside its folder`)
    const file = header.beside(path)
    if (file) return file
  }
  throw new InputError(`its other half, ${quoted(basename(names[0]))}, is missing`)
}

let recent = new WeakMap<object, unknown>()

/**
 * Keeps the result of `compute` until another cached function runs. The volumes of one file then share its unpacking,
 * and memory holds one file at a time.
 */
export function cached<Value>(compute: () => Promise<Value>): () => Promise<Value> {
  return async () => {
    const value = recent.has(compute) ? (recent.get(compute) as Value) : await compute()
    recent = new WeakMap([[compute, value]])
    return value
  }
}

/** `read` for a file that can only be unpacked whole. */
export function readerOf(unpack: () => Promise<Buffer>): InputFile['read'] {
  const whole = cached(unpack)
  return async (start = 0, length = Infinity) => (await whole()).subarray(start, start + length)
}
