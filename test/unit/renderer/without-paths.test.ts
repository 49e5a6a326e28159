import { expect, test } from 'vitest'
import { withoutPaths } from '../../../src/renderer/shell/without-paths.ts'

test.each([
  ['/scans/Jo Doe/t1.nii: the file is cut short', '(hidden path): the file is cut short'],
  ['C:\\Scans\\Doe, Jo\\t1.nii: no such file', '(hidden path): no such file'],
  ['It is in \\\\pacs\\Jo Doe', 'It is in (hidden path)'],
  ["EACCES: permission denied, open '/scans/Jo Doe'", "EACCES: permission denied, open '(hidden path)"],
  ['Slice 3 / 80 is left/right, at 2 mm/s', 'Slice 3 / 80 is left/right, at 2 mm/s'],
])('%s', (message, shown) => {
  expect(withoutPaths(message)).toBe(shown)
})
