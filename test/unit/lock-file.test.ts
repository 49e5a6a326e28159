import { expect, test } from 'vitest'
import lock from '../../package-lock.json' with { type: 'json' }

test('the lock file names no registry', () => {
  expect(Object.keys(lock.packages).filter((path) => lock.packages[path].resolved)).toEqual([])
})

test('installing from the lock file starts no compiler', () => {
  // npm takes `gypfile` from the lock file, yet never writes it there. Without it, npm 10 runs node-gyp, and so Python.
  const advice = 'after changing packages, put "gypfile": false back in the entry of better-sqlite3'
  expect(lock.packages['node_modules/better-sqlite3'].gypfile, advice).toBe(false)
})
