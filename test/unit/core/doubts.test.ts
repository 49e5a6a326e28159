import { expect, test } from 'vitest'
import { rankByDoubt } from '../../../src/core/cohort/doubts.ts'

const subject = (id, volumeMl, warnings = []) => ({
  id,
  folder: id,
  outcome: { status: 'done', rows: [{ label: 1, name: 'Femur', volumeMl }], warnings: ['Said of all.', ...warnings] },
})
const cohort = [
  ...[140, 150, 155, 160, 170].map((ml) => subject(`usual ${ml}`, ml)),
  subject('warned', 150, ['Low contrast.']),
  subject('tiny', 40),
  subject('absent', 0),
  { id: 'failed', folder: 'failed', outcome: { status: 'failed', message: 'Unreadable.' } },
]

test('failures come first, then missing structures, outliers and warnings', () => {
  const ranked = rankByDoubt(cohort, true)
  expect(ranked.slice(0, 5).map(({ id }) => id)).toEqual(['failed', 'absent', 'tiny', 'warned', 'usual 140'])
  expect(ranked[2].doubts[0]).toBe("Femur has 27% of the cohort's median volume.")
})

test('a lesion may have any size, or be absent', () => {
  expect(
    rankByDoubt(cohort, false)
      .slice(0, 3)
      .map(({ id }) => id),
  ).toEqual(['failed', 'warned', 'usual 140'])
})
