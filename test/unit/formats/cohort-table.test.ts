import { expect, test } from 'vitest'
import { structureTable } from '../../../src/formats/cohort-table.ts'

const subject = (volumeMl, comparison, unscaled = false) => ({
  rows: [{ label: 1, name: 'Femur', colour: '#ffffff', volumeMl, comparison }],
  unscaled,
})

test('a missed structure counts with a Dice of 0, and one that the reference lacks is not judged', () => {
  const { headings, rows } = structureTable([
    subject(7, { dice: 1, hd95Mm: 2 }),
    subject(0, { dice: 0, hd95Mm: null, missing: 'test' }),
    subject(5, { dice: 0, hd95Mm: null, missing: 'reference' }),
  ])
  expect(headings).toEqual(['Mean ± SD of 3 subjects', 'Volume (ml)', 'Dice', 'HD95 (mm)'])
  expect(rows[0].cells).toEqual(['4.00 ± 3.61', '0.500 ± 0.707 (n = 2)', '2.00 (n = 1)'])
})

test('pixels and millilitres are never averaged together', () => {
  const { headings, rows } = structureTable([subject(7), subject(0.25, undefined, true)])
  expect([headings.slice(1), rows[0].cells]).toEqual([
    ['Volume (ml)', 'Area (px)'],
    ['7.00 (n = 1)', '250 (n = 1)'],
  ])
})
