import { InputError } from '../errors.ts'
import { crop, enclose, uncrop } from '../volume/box.ts'
import { boxOnGrid } from '../volume/covering.ts'
import { voxelsForLabels, type Label, type LabelMap } from '../volume/labels.ts'
import { resampleNearest } from '../volume/resample.ts'
import { sameGrid, voxelCount, withVoxels } from '../volume/volume.ts'
import { checkedGridOfBox, type SurveyedMap } from './alignment.ts'
import { ratio } from './definitions.ts'
import { meaningOf, pairLabels } from './pairing.ts'
import { staple, type VotePattern } from './staple.ts'

/** How several segmentations agree on one structure. Arrays run over the segmentations, in the order given. */
export interface LabelAgreement {
  label: number
  name: string
  colour: string
  /** Null where neither of the two has the structure. */
  pairwiseDice: (number | null)[][]
  diceWithConsensus: (number | null)[]
  /** As STAPLE estimates it. */
  sensitivity: number[]
}

const MAX_STRUCTURES = 255

/** The STAPLE consensus on the first map's grid, and the agreement. Labels are matched by `pairLabels`. */
export function findConsensus(maps: SurveyedMap[]): { consensus: LabelMap; labels: LabelAgreement[] } {
  const [first] = maps
  const { structures, classOf } = commonStructures(maps)
  const box = enclose(
    maps.flatMap((map) => Array.from(map.regions.values(), (region) => boxOnGrid(region, map, first))),
  )
  const grid = checkedGridOfBox(first, box)
  const parts = maps.map((map) => (sameGrid(map, first) ? crop(map, box) : resampleNearest(map, grid)).voxels)

  // Each rater in turn splits the patterns found so far.
  let patterns: VotePattern[] = [{ votes: [], count: 0 }]
  const patternOf = new Uint32Array(voxelCount(grid))
  parts.forEach((voxels, rater) => (patterns = splitPatterns(patterns, patternOf, voxels, classOf[rater])))
  patterns.push({ votes: maps.map(() => 0), count: Math.max(0, voxelCount(first) - patternOf.length) })
  if (patterns.at(-1)!.count === 0) patterns.pop()

  const { truth, sensitivities } = staple(patterns, maps.length, structures.length + 1)
  const values = truth.map((index) => structures[index - 1]?.value ?? 0)
  const voxels = voxelsForLabels(structures, patternOf.length)
  for (let offset = 0; offset < voxels.length; offset++) voxels[offset] = values[patternOf[offset]]

  const columns = maps.map((_, rater) => patterns.map(({ votes }) => votes[rater]))
  const labels = structures.map(({ value, name, colour }, index): LabelAgreement => {
    const dice = (a: number[], b: number[]): number | null => {
      const count = (x: number[], y: number[]): number =>
        patterns.reduce(
          (sum, pattern, at) => (x[at] === index + 1 && y[at] === index + 1 ? sum + pattern.count : sum),
          0,
        )
      return ratio(2 * count(a, b), count(a, a) + count(b, b))
    }
    return {
      label: value,
      name,
      colour,
      pairwiseDice: columns.map((a) => columns.map((b) => dice(a, b))),
      diceWithConsensus: columns.map((column) => dice(column, truth)),
      sensitivity: sensitivities.map((row) => row[index + 1]),
    }
  })
  const consensus = uncrop(withVoxels(grid, voxels), box, first)
  const side = maps.find((map) => map.side)?.side
  return { consensus: { ...consensus, labels: structures, side, origin: 'semiautomatic', reviewed: false }, labels }
}

/** The structures that any map has, and for each map the class (1 + the structure's index) of its label values. */
function commonStructures(maps: SurveyedMap[]): { structures: Label[]; classOf: Uint8Array[] } {
  const structures: Label[] = []
  const classOf = maps.map(({ labels, regions }) => {
    const present = labels.filter(({ value }) => regions.has(value))
    const classes = new Uint8Array(65536)
    for (const { reference, test } of pairLabels(structures, present)) {
      const own = present.find(({ value }) => value === test[0])
      if (!own) continue
      let index = structures.findIndex(({ value }) => value === reference[0])
      if (index < 0) {
        const taken = structures.map(({ value }) => value)
        index = structures.push({ ...own, value: taken.includes(own.value) ? Math.max(...taken) + 1 : own.value }) - 1
      } else if (!meaningOf(structures[index]) && meaningOf(own)) {
        structures[index] = { ...own, value: structures[index].value }
      }
      classes[own.value] = index + 1
    }
    if (structures.length > MAX_STRUCTURES) throw new InputError(`a consensus takes at most ${MAX_STRUCTURES} labels`)
    return classes
  })
  if (structures.length === 0) throw new InputError('all of the segmentations are empty')
  return { structures, classOf }
}

function splitPatterns(
  earlier: VotePattern[],
  patternOf: Uint32Array,
  voxels: ArrayLike<number>,
  classOf: Uint8Array,
): VotePattern[] {
  const patterns: VotePattern[] = []
  const indexOfKey = new Map<number, number>()
  for (let start = 0, end = 0; start < patternOf.length; start = end) {
    const [before, value] = [patternOf[start], voxels[start]]
    while (end < patternOf.length && patternOf[end] === before && voxels[end] === value) end++
    const key = before * (MAX_STRUCTURES + 1) + classOf[value]
    if (!indexOfKey.has(key)) {
      indexOfKey.set(key, patterns.push({ votes: [...earlier[before].votes, classOf[value]], count: 0 }) - 1)
    }
    const index = indexOfKey.get(key)!
    patterns[index].count += end - start
    patternOf.fill(index, start, end)
  }
  return patterns
}
