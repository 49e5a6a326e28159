import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import describeModel from '../../../src/native-worker/jobs/describe-model.ts'

test.each([
  ['brain', 4],
  ['knee', 62],
])('a %s model of format 1 still opens whole', async (workflow, caseCount) => {
  const path = resolve(import.meta.dirname, `../../fixtures/${workflow}-v1.model`)
  expect(await describeModel.run({ workflow, path })).toEqual({ caseCount })
})
