import type { FeatureTable } from '../forest/tree.ts'
import { sum } from '../numbers.ts'
import type { Random } from '../random.ts'
import { compand, DESCRIPTOR_COUNT, expand } from './descriptors.ts'
import type { FeatureGroup } from './features.ts'
import type { Normalisation } from './normalise.ts'

/** The offsets of each class. */
export function byClass(offsets: Int32Array, classes: Uint8Array, classCount: number): number[][] {
  const members = Array.from({ length: classCount }, (): number[] => [])
  for (let n = 0; n < offsets.length; n++) members[classes[offsets[n]]].push(offsets[n])
  return members
}

/** `count` of the members, evenly spread with a random place in each stretch; some repeat if there are too few. */
export function spread(members: ArrayLike<number>, count: number, random: Random): number[] {
  const length = members.length > 0 ? Math.round(count) : 0
  return Array.from({ length }, (_, n) => members[Math.floor(((n + random()) * members.length) / length)])
}

/** About `count` voxels in the classes' own proportions, except that lesion makes up at least `lesionShare`. */
export function drawSamples(members: number[][], count: number, lesionShare: number, random: Random): Int32Array {
  const total = sum(members.map(({ length }) => length))
  const least = lesionShare / (members.length - 1)
  const shares = members.map(({ length }) => (length > 0 ? Math.max(length / total, least) : 0))
  shares[0] = Math.max(members[0].length / total / 2, 1 - sum(shares.slice(1)))
  return Int32Array.from(members.flatMap((offsets, k) => spread(offsets, shares[k] * count, random)))
}

const VARIANTS = 15
/** The most that contrast is varied, either way. */
const LOG_GAIN = 0.15
const SHIFT = 0.15

let variants: ReturnType<typeof byteTables> | undefined

/** Per variant, what each byte of a feature becomes. */
function byteTables(): { gains: Uint8Array[]; shifts: Uint8Array[] } {
  const tables = (change: (value: number, amount: number) => number): Uint8Array[] =>
    Array.from({ length: VARIANTS }, (_, variant) =>
      Uint8Array.from({ length: 256 }, (_, byte) => compand(change(expand(byte), (2 * variant) / (VARIANTS - 1) - 1))),
    )
  const gains = tables((value, amount) => value * Math.exp(LOG_GAIN * amount))
  const shifts = tables((value, amount) => value + SHIFT * amount)
  return { gains, shifts }
}

/**
 * Gives each row the contrast of another scanner: per channel, a random gain on every measure and a random offset on
 * the values. Without it a forest trained on few cases trusts their exact intensities. Hounsfield units vary less.
 */
export function varyContrast(
  { values, featureCount }: FeatureTable,
  groups: readonly FeatureGroup[],
  normalisations: readonly Normalisation[],
  random: Random,
): void {
  const { gains, shifts } = (variants ??= byteTables())
  normalisations.forEach((normalisation, channel) => {
    const starts = groups.flatMap(({ source, index }, position) =>
      source === 'channel' && index === channel ? [position * DESCRIPTOR_COUNT] : [],
    )
    for (let row = 0; row < values.length; row += featureCount) {
      const gain = gains[normalisation === 'hounsfield' ? VARIANTS >> 1 : Math.floor(random() * VARIANTS)]
      const shift = shifts[Math.floor(random() * VARIANTS)]
      for (const start of starts) {
        for (let at = row + start; at < row + start + DESCRIPTOR_COUNT; at++) values[at] = gain[values[at]]
        values[row + start] = shift[values[row + start]]
      }
    }
  })
}
