import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { encode } from 'fast-png'
import { expect, test } from 'vitest'
import { lamina } from '../support/cli.ts'
import { scratchFolder } from '../support/files.ts'
import { written } from '../support/reading.ts'

const SIDE = 64
const MADE_UP_UNIT = /\b(mm|ml)\b|[a-z\d]M[ml]\b/

/** A bright block of `width` by 20 pixels: a mask, or with `texture` an image. */
function picture(folder, name, width, texture = 0) {
  const data = Uint8Array.from({ length: SIDE ** 2 }, (_, at) => {
    const [x, y] = [at % SIDE, Math.floor(at / SIDE)]
    return (x >= 10 && x < 10 + width && y >= 10 && y < 30 ? 255 - texture : 0) + (at % (texture + 1))
  })
  mkdirSync(folder, { recursive: true })
  return written(folder, name, encode({ width: SIDE, height: SIDE, channels: 1, data }))
}

const rowsOf = (text) => parse(text, { bom: true, columns: true })
const textOf = (path) => readFileSync(path, 'utf8').replaceAll(/<style>.*<\/style>|src="[^"]*"/gs, '')

test('two pictures are compared in pixels, and JSON keeps the keys that scripts count on', () => {
  const folder = scratchFolder()
  const compare = (...flags) => lamina('compare', picture(folder, 'a.png', 20), picture(folder, 'b.png', 23), ...flags)
  expect(compare().stdout).toMatch(/Hausdorff \(px\).* 3\.00 .*Reference \(px\).* 400 +460 +60 /s)
  expect(compare().stdout + compare('--csv').stdout).not.toMatch(MADE_UP_UNIT)
  expect(rowsOf(compare('--csv').stdout)).toMatchObject([{ referencePx: '400', testPx: '460', hausdorffPx: '3' }])
  const { labels, lengthUnit } = JSON.parse(compare('--json').stdout)
  expect({ lengthUnit, ...labels[0] }).toMatchObject({ lengthUnit: 'px', testPx: 460, hausdorffPx: 3, hausdorffMm: 3 })
  expect(labels[0]).not.toHaveProperty('testMl')
})

test("a picture's table and report are in pixels, and it has no surface to print", () => {
  const folder = scratchFolder()
  const [labels, image] = [picture(folder, 'a.png', 20), picture(folder, 'image.png', 20, 60)]
  const exported = (format) =>
    lamina('export', labels, '--source', image, '--format', format, '--out', join(folder, format))
  expect(['csv', 'report'].map((format) => exported(format).status)).toEqual([0, 0])
  expect(rowsOf(textOf(join(folder, 'csv')))).toMatchObject([{ volumePx: '400' }])
  expect(textOf(join(folder, 'report'))).toMatch(/Area \(px\).*>400</s)
  expect(textOf(join(folder, 'report')) + lamina('info', image).stdout).not.toMatch(MADE_UP_UNIT)
  expect(exported('stl')).toMatchObject({ status: 1, stderr: expect.stringContaining('no pixel size') })
})

test('a batch of pictures is measured in pixels', () => {
  const [cohort, folder] = [scratchFolder(), scratchFolder()]
  const [model, out] = [join(folder, 'block.model'), join(folder, 'out')]
  for (const width of [20, 30]) {
    picture(join(cohort, `s${width}`), 'image.png', width, 60)
    picture(join(cohort, `s${width}`), 'labels.png', width)
  }
  lamina('train', 'lesion', join(cohort, 's20'), join(cohort, 's30'), '--out', model)
  expect(lamina('batch', 'lesion', cohort, '--model', model, '--out', out).status).toBe(0)
  const [table, means, sheet] = ['results.csv', 'summary.csv', 'review.html'].map((name) => textOf(join(out, name)))
  expect(rowsOf(table)).toMatchObject([{ referencePx: '400' }, { referencePx: '600' }])
  expect(rowsOf(means)).toContainEqual({ name: 'Lesion', figure: 'referencePx', n: '2', mean: '500', sd: '141.4214' })
  expect(sheet).toMatch(/Mean ± SD of 2 subjects.*HD95 \(px\)/s)
  expect(table + means + sheet).not.toMatch(MADE_UP_UNIT)
})
