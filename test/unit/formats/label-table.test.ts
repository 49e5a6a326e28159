import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readLabelTable } from '../../../src/formats/label-table.ts'
import { scratchFolder } from '../../support/files.ts'

function read(content) {
  const path = join(scratchFolder(), 'labels.txt')
  writeFileSync(path, content)
  return readLabelTable(path)
}

test.for(
  Object.entries({
    CSV: 'label,name,colour\n0,Background,\n2,Ödem,#ff0010\n',
    'two systems': 'label,name,colour\r\n0,Background,\n2,Ödem,#ff0010\n',
    spreadsheet: '\ufeffMy labels;;\r\n\r\nName ;Label;Color\r\n"Ödem";2,0;FF0010\r\n;;\r\n',
    'UTF-16': Buffer.from('\ufeffindex\tname\tcolor\r\n2\tÖdem\t#ff0010\r\n', 'utf16le'),
    'ITK-SNAP':
      '# IDX -R- -G- -B- "x\n    0     0    0    0        0  0  0    "Clear Label"\n    2   255    0   16        1  1  1    "Ödem"\n',
    Slicer: '# Color table file\n0 Background 0 0 0 0\n2 Ödem 255 0 16 255\n',
  }),
)('a label table from %s', async ([, content]) => {
  expect(await read(content)).toEqual([{ value: 2, name: 'Ödem', colour: '#ff0010' }])
})

test.for([
  ['label,name\n1,A\n1,B', 'line 3: label 1 is listed twice'],
  ['label,name\n1.5,A', 'line 2: "1.5" is not a label number'],
  ['label,name,colour\n1,A,reddish', '"reddish" is not a colour'],
  ['label,name\n1,Femur, left', 'line 2 has more cells'],
  [Buffer.from('label,name\n1,Ödem', 'latin1'), 'line 2 is not UTF-8'],
  ['Femur\nTibia', 'no header names the columns'],
])('%s is refused', async ([content, cause]) => {
  await expect(read(content)).rejects.toThrow(cause)
})
