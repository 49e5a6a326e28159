import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readScan } from '../../src/formats/read.ts'
import { lamina, LAMINA } from '../support/cli.ts'
import { imagesOf, writeImages } from '../support/dicom.ts'
import { scratchFolder } from '../support/files.ts'
import { gatesAt } from '../support/gates.ts'
import { expectSameInWorld, numbered, written } from '../support/reading.ts'
import { ballImage, saved } from '../support/scans.ts'
import { UNEVEN_GRID } from '../support/volumes.ts'

const VOLUME = numbered(UNEVEN_GRID)
const UNDECODABLE = {
  SeriesInstanceUID: '2.25.5',
  SeriesNumber: 1,
  TransferSyntaxUID: '1.2.840.10008.1.2.5',
  PixelData: [Buffer.alloc(100)],
}

test('convert writes what it can, names the rest, and overwrites only when forced', async () => {
  const input = writeImages(scratchFolder(), [...imagesOf(VOLUME, UNDECODABLE), ...imagesOf(VOLUME)])
  written(input, 'notes.txt', 'no image')
  const out = join(scratchFolder(), 'out')
  const { status, stderr } = lamina('convert', input, '--out', out)
  expect([status, readdirSync(out)]).toEqual([0, ['series-7.nii.gz']])
  expect(stderr).toMatch(/notes\.txt.*\n.*IM0: its run-length encoded pixels are damaged/)
  expectSameInWorld((await readScan({ path: out })).volume, VOLUME)
  expect([[], ['--force']].map((force) => lamina('convert', input, '--out', out, ...force).status)).toEqual([1, 0])
})

test('an interrupted conversion leaves nothing behind', { skip: process.platform === 'win32' }, async () => {
  const [input, out] = [scratchFolder(), scratchFolder()]
  const scans = await Promise.all([1, 2, 3].map((number) => saved(join(input, `${number}.nii`), ballImage())))
  const [gate] = gatesAt(scans[1])
  const child = spawn(process.execPath, [LAMINA, 'convert', input, '--out', out])
  await gate.reached(() => readdirSync(out).length > 0)
  child.kill('SIGINT')
  gate.open()
  expect([await once(child, 'exit'), readdirSync(out)]).toEqual([[null, 'SIGINT'], []])
})

test('info lists volumes for people and for machines, and text from a file cannot steer the terminal', () => {
  const input = writeImages(scratchFolder(), imagesOf(VOLUME, { SeriesDescription: 'T1\x07\rx' }).toSpliced(3, 1))
  const { stdout, stderr } = lamina('info', input)
  expect(stdout).toMatch(/1 +series-7 +Test\^Pattern +MR +13 x 9 x 7 +0\.7 x 1\.1 x 2\.5 +LPS +T1 +x/)
  expect(stderr).toMatch(/warning: series-7: A slice is missing/)
  expect(JSON.parse(lamina('info', input, '--json').stdout).volumes).toMatchObject([
    { number: 1, dimensions: [13, 9, 7], orientation: 'LPS', gaps: [expect.any(String)], dicom: { images: 6 } },
  ])
})

test('a gap still needs consent after conversion', async () => {
  const out = scratchFolder()
  lamina('convert', writeImages(scratchFolder(), imagesOf(VOLUME).toSpliced(3, 1)), '--out', out)
  expect((await readScan({ path: out })).gaps).toHaveLength(1)
})

test('bad input is exit 1 and one line that names it', () => {
  for (const input of [
    scratchFolder(),
    join(scratchFolder(), 'absent.nii'),
    writeImages(scratchFolder(), imagesOf(VOLUME, UNDECODABLE)),
  ]) {
    const { status, stderr } = lamina('info', input)
    expect([status, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(input)]])
  }
})
