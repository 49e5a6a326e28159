import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { syntheticHead } from '../../src/core/brain/demo/scan.ts'
import { maskAbove } from '../../src/core/volume/labels.ts'
import { saved } from './scans.ts'

/** Coarse synthetic heads with their true labels and masks, and before them one subject whose file is broken. */
export async function writeCohort(folder, count) {
  mkdirSync(join(folder, 'broken'), { recursive: true })
  writeFileSync(join(folder, 'broken/t1.nii.gz'), 'not a scan')
  for (let number = 1; number <= count; number++) {
    const { images, labels } = syntheticHead([3, 3, 3 + number / 10], ['t1'])
    await saved(join(folder, `s${number}/t1.nii.gz`), images.t1)
    await saved(join(folder, `s${number}/labels.nii.gz`), labels)
    await saved(join(folder, `s${number}/mask.nii.gz`), maskAbove(labels, 0))
  }
  return folder
}
