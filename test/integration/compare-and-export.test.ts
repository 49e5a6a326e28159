import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { Compute } from '../../src/core/compute/compute.ts'
import { decodeMeshes } from '../../src/core/mesh/mesh-file.ts'
import { readScan } from '../../src/formats/read.ts'
import meshJob from '../../src/native-worker/jobs/mesh.ts'
import { lamina, LAMINA } from '../support/cli.ts'
import { scratchFolder, sharedData } from '../support/files.ts'
import { ballImage, ballMask, saved, SMALL_GRID } from '../support/scans.ts'
import { volumeOf } from '../support/volumes.ts'

const balls = (folder, ...radii) => Promise.all(radii.map((mm) => saved(join(folder, `${mm}.nii.gz`), ballMask(mm))))
const compared = (...args) => JSON.parse(lamina('compare', ...args, '--json').stdout)

test('table, JSON and CSV give the same figures', async () => {
  const paths = await balls(scratchFolder(), 10, 12)
  const [{ dice, hd95Mm }] = compared(...paths).labels
  expect(dice).toBeCloseTo(2 / (1 + 1.2 ** 3), 1)
  expect(lamina('compare', ...paths).stdout).toMatch(new RegExp(`${dice.toFixed(3)}.*${hd95Mm.toFixed(2)}`))
  expect(Number(parse(lamina('compare', ...paths, '--csv').stdout, { columns: true })[0].dice)).toBeCloseTo(dice, 6)
  expect(lamina('compare', ...paths, '--map', '1=2').stdout).toContain('(not in test)')
  expect(lamina('compare', ...paths, '--map', '1:2').status).toBe(2)
})

test('an image given in place of labels is refused', async () => {
  const folder = scratchFolder()
  const image = await saved(
    join(folder, 'image.nii'),
    volumeOf(SMALL_GRID, Int16Array, ([i, j, k]) => (7 * i + 31 * j + 101 * k) % 211),
  )
  const { status, stderr } = lamina('compare', ...(await balls(folder, 10)), image)
  expect([status, stderr]).toEqual([1, expect.stringContaining('image.nii: looks like an image')])
})

test('of three nested balls the consensus is the middle one', async () => {
  const folder = scratchFolder()
  const paths = await balls(folder, 9, 10, 11)
  const consensus = join(folder, 'consensus.nii.gz')
  expect(compared(...paths, '--consensus', consensus).labels[0].diceWithConsensus[1]).toBe(1)
  expect(compared(paths[1], consensus).labels[0].dice).toBe(1)
  expect(lamina('compare', ...paths, '--consensus', consensus).stderr).toContain('--force')
})

test('surfaces for the 3D view carry their signed distance to a reference', async () => {
  const folder = scratchFolder()
  const [small, large] = await balls(folder, 9, 13)
  const meanMm = async (labels, reference) => {
    const out = join(folder, 'meshes')
    await meshJob.run(
      { labels: { path: labels }, reference: { path: reference }, out },
      { compute: new Compute(), report() {} },
    )
    const [{ distancesMm }] = decodeMeshes(new Uint8Array(readFileSync(out)).buffer)
    return distancesMm.reduce((sum, mm) => sum + mm) / distancesMm.length
  }
  expect(await meanMm(small, small)).toBeCloseTo(0, 9)
  expect(await meanMm(large, small)).toBeCloseTo(4, 0)
  expect(await meanMm(small, large)).toBeLessThan(-3)
})

test("knees are compared by their cartilage's thickness too", (context) => {
  const [a, b] = ['labels', 'labels_kgnet'].map((name) =>
    sharedData(context, `knee/clinical_sjtu/s01_sag/${name}.nii.gz`),
  )
  const { labels, warnings } = compared(a, b, '--labels', 'knee')
  expect(labels.filter((row) => row.thicknessDifferenceMm !== undefined).map(({ label }) => label)).toEqual([2, 4, 6])
  expect(labels[1].thicknessDifferenceMm).toBeCloseTo(labels[1].testThicknessMm - labels[1].referenceThicknessMm, 9)
  expect(warnings.join()).toContain('reliable')
})

test('export names foreign labels from a table, and refuses options of other formats', async () => {
  const folder = scratchFolder()
  const [labels] = await balls(folder, 10)
  writeFileSync(join(folder, 'names.csv'), 'label,name\n1,Meningioma\n')
  const common = [
    'export',
    labels,
    '--source',
    await saved(join(folder, 'image.nii'), ballImage()),
    '--out',
    join(folder, 'a/b'),
  ]
  const done = lamina(
    ...common,
    '--format',
    'stl',
    '--labels',
    join(folder, 'names.csv'),
    '--reviewed',
    '--side',
    'left',
    '--no-smooth',
  )
  expect(done).toMatchObject({ status: 0, stderr: expect.stringContaining('Left side. Reviewed.') })
  expect(readdirSync(join(folder, 'a/b'))).toEqual(['1-meningioma.stl', 'surfaces.csv'])
  expect(lamina(...common, '--format', 'stl')).toMatchObject({ status: 1, stderr: expect.stringContaining('--force') })
  expect(lamina(...common, '--format', 'nifti', '--margin-mm', 2)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not apply'),
  })
})

test.for(['stl', 'report'])('a %s export that runs out of room leaves nothing behind', async (format, context) => {
  context.skip(process.platform === 'win32', 'needs ulimit')
  const [[labels], folder] = [await balls(scratchFolder(), 10), scratchFolder()]
  const command = [
    process.execPath,
    LAMINA,
    'export',
    labels,
    '--source',
    labels,
    '--format',
    format,
    '--out',
    join(folder, 'result'),
  ]
  const { status, stderr } = spawnSync('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', ...command], { encoding: 'utf8' })
  expect([status, stderr, readdirSync(folder)]).toEqual([1, expect.stringContaining('too large'), []])
})

test.for(['mr_philips_enhanced', 'ct_gantry_tilt'])(
  'a mask on %s survives both DICOM formats',
  async (name, context) => {
    const [source, folder] = [sharedData(context, `formats/${name}/dicom`), scratchFolder()]
    const { volume } = await readScan({ path: source })
    const ring = volumeOf(
      volume,
      Uint8Array,
      ([i, j, k]) => 7 * Number(Math.abs(Math.hypot(i - 20, j - 25) - 9 - k) < 3),
    )
    const labels = await saved(join(folder, 'ring.nii'), ring)
    for (const format of ['dicom-seg', 'rtstruct']) {
      const out = join(folder, `${format}.dcm`)
      expect(lamina('export', labels, '--source', source, '--format', format, '--out', out).status).toBe(0)
      expect(compared(labels, out).labels).toMatchObject([{ label: 7, dice: 1 }])
    }
  },
)
