// node mutate.ts SCRATCH ROUNDS FILE... reads seeded mutations of each file, and prints what came of them as JSON.
import { readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { InputError } from '../../src/core/errors.ts'
import { seededRandom } from '../../src/core/random.ts'
import { checkGrid, voxelCount } from '../../src/core/volume/volume.ts'
import { findScans } from '../../src/formats/find.ts'

const EXTREMES = [0, 1, 0x7f, 0x80, 0xff, 0x2d, 0x39, 0x65]

function mutate(original, random) {
  const below = (limit) => Math.floor(random() * limit)
  // Evenly over the orders of magnitude, since headers are short and come first.
  const place = () =>
    random() < 0.5 ? below(original.length) : Math.floor(64 * (original.length / 64) ** random()) - below(64)
  const bytes = Buffer.from(original)
  const kind = below(8)
  if (kind === 0) return bytes.subarray(0, place())
  if (kind === 1) return bytes.fill(0, place())
  if (kind === 2) return Buffer.concat([bytes.subarray(0, place()), bytes.subarray(place())])
  for (let left = 1 + below(4); left > 0; left--) {
    const at = place()
    bytes.fill(kind < 5 ? below(256) : EXTREMES[below(EXTREMES.length)], at, Math.min(bytes.length, at + 1 + below(4)))
  }
  return bytes
}

const [scratch, rounds, ...files] = process.argv.slice(2)
const outcome = { read: 0, refused: 0, faults: [] }
for (const file of files) {
  const original = readFileSync(file)
  const path = join(scratch, basename(file))
  for (let round = 0; round < Number(rounds); round++) {
    // Left behind by a hang or a crash, this says which mutation caused it.
    writeFileSync(join(scratch, 'last'), `${file}, round ${round}`)
    writeFileSync(path, mutate(original, seededRandom(round + original.length)))
    try {
      for (const found of (await findScans(path)).scans.slice(0, 3)) {
        const { volume } = await found.load()
        if (volume.voxels.length !== voxelCount(volume)) throw new Error('the voxels do not fill the grid')
        try {
          checkGrid(volume)
        } catch {
          throw new Error('the grid is impossible')
        }
      }
      outcome.read++
    } catch (error) {
      if (error instanceof InputError && error.message.startsWith(path)) outcome.refused++
      else outcome.faults.push(`${file}, round ${round}: ${error}`)
    }
  }
}
console.log(JSON.stringify({ ...outcome, peakMb: process.resourceUsage().maxRSS / 1024 }))
