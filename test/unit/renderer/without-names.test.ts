import { expect, test } from 'vitest'
import { quoted } from '../../../src/core/errors.ts'
import { withoutNames } from '../../../src/renderer/shell/without-names.ts'

test.each([
  ['/scans/Jo Doe/t1.nii: the file is cut short', '(hidden path): the file is cut short'],
  ['C:\\Scans\\Doe, Jo\\t1.nii: no such file', '(hidden path): no such file'],
  ['It is in \\\\pacs\\Jo Doe', 'It is in (hidden path)'],
  ["EACCES: permission denied, open '/scans/Jo Doe'", "EACCES: permission denied, open '(hidden path)"],
  [`its other half, ${quoted('Jo “JD” Doe.raw')}, is missing`, 'its other half, (hidden name), is missing'],
  [
    '/scans/7: the case has no t1.<ext>; it holds Jo Doe.nii.gz, Doe',
    '(hidden path): the case has no t1.<ext>; (hidden names)',
  ],
  ['"Femur" (1) is compared with "Tibia" (3)', '"Femur" (1) is compared with "Tibia" (3)'],
  ['Slice 3 / 80 is left/right, at 2 mm/s', 'Slice 3 / 80 is left/right, at 2 mm/s'],
])('%s', (message, shown) => {
  expect(withoutNames(message)).toBe(shown)
})
