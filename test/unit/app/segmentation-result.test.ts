import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeSegmentation } from '../../../src/native-worker/segmentation/result.ts'
import { scratchFolder } from '../../support/files.ts'
import { lesionCase } from '../../support/lesions.ts'

test('when the labels cannot be written, no map is still being made after the job has failed', async () => {
  const folder = scratchFolder()
  mkdirSync(join(folder, 'labels.nii.gz'))
  const { labels, flair } = lesionCase(1)
  let making = true
  function* maps() {
    for (let n = 0; n < 8; n++) yield { name: `map${n}`, title: 'Map', volume: flair }
    making = false
  }
  await expect(writeSegmentation(folder, { labels, maps: maps(), warnings: [] })).rejects.toThrow(/labels\.nii\.gz/)
  expect(making).toBe(false)
  expect(existsSync(join(folder, 'run.json'))).toBe(false)
})
