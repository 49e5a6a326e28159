import { inNaturalOrder } from '../../core/natural-order.ts'
import { clamp } from '../../core/numbers.ts'
import { dot } from '../../core/volume/vector.ts'
import { alike, directionsOf } from './plane.ts'
import type { Slice, Traits } from './slices.ts'
import { groupByDepth, isEven, latticeStep, lowerMedian, SAME_PLACE_MM } from './spacing.ts'

/** The slices of one 3D volume. */
export interface Stack {
  /** In order along the normal, one for each place. */
  slices: Slice[]
  /** Further slices in places that are taken. */
  doubles: Slice[]
  /** What sets it apart in its series, for its name and in words. */
  names: string[]
  descriptions: string[]
  warnings: string[]
  localiser?: boolean
}

/** In the order in which they are tried: each trait, the word for it in a name, and how to describe a value. */
const SPLITS: [keyof Traits, string, ((value: number | string) => string)?][] = [
  ['echoMs', 'echo', (value) => `echo time ${Number(Number(value).toFixed(2))} ms`],
  ['echo', 'echo'],
  ['type', 'type', (value) => `image type ${String(value).replaceAll('\\', ' ')}`],
  ['inversionMs', 'inversion', (value) => `inversion time ${value} ms`],
  ['time', 'time'],
  ['stack', 'stack'],
  ['acquisition', 'acquisition'],
  ['bValue', 'b', (value) => `b-value ${value}`],
  ['triggerMs', 'phase', (value) => `trigger time ${value} ms`],
  ['file', 'part'],
  ['folder', 'part'],
]
const RAGGED =
  'Some places have fewer images than others, and only their order tells the repeats apart: they may be mixed up.'
const STACKED_WITHOUT_POSITIONS = ['CT', 'MR', 'PT']

/** Splits a series into volumes: by orientation and size, then wherever several slices claim one place. */
export function stacksOf(series: Slice[], modality: string): Stack[] {
  const ordered = series.toSorted(inTime)
  const groups = groupAlike(ordered.filter((slice) => slice.located))
  const loose = Map.groupBy(
    ordered.filter((slice) => !slice.located),
    ({ image, columns, rows, plane, traits }) =>
      image.pixels.frames === 1 && STACKED_WITHOUT_POSITIONS.includes(modality)
        ? [columns, rows, plane.pixelSpacing, traits.echoMs, traits.type].join()
        : image,
  )
  const largest = groups.reduce((most, group) => Math.max(most, group.length), 0)
  const parts = [
    ...groups.map((group) => {
      const localiser =
        group[0].traits.type.includes('LOCALIZER') || (groups.length > 1 && group.length <= clamp(largest / 4, 1, 3))
      return split(group).map((stack) => ({ ...stack, localiser }))
    }),
    ...[...loose.values()].map((slices) => [plainStack(slices)]),
  ]
  return parts.flatMap((stacks, index) =>
    stacks.map((stack) => (parts.length > 1 ? within(stack, `part-${index + 1}`) : stack)),
  )
}

/** Warns on the volumes of one series, if it held more than one orientation or size. */
export function noteMixedOrientations(stacks: Stack[]): void {
  const located = stacks.filter(({ slices }) => slices[0].located)
  if (located.every(({ slices }) => sameLayout(slices[0], located[0].slices[0]))) return
  for (const { warnings } of located) {
    warnings.unshift("The series' slices differ in orientation or size and do not form one volume, so it was split.")
  }
}

function sameLayout(a: Slice, b: Slice): boolean {
  return a.columns === b.columns && a.rows === b.rows && alike(a.plane, b.plane)
}

function inTime(a: Slice, b: Slice): number {
  const at = a.order.findIndex((value, index) => value !== b.order[index])
  return at >= 0 ? a.order[at] - b.order[at] : inNaturalOrder(a.image.sopInstanceUid, b.image.sopInstanceUid)
}

function groupAlike(slices: Slice[]): Slice[][] {
  const groups: Slice[][] = []
  for (const slice of slices) {
    const group = groups.findLast(([first]) => sameLayout(first, slice))
    if (group) group.push(slice)
    else groups.push([slice])
  }
  return groups
}

function plainStack(slices: Slice[], doubles: Slice[] = []): Stack {
  return { slices, doubles, names: [], descriptions: [], warnings: [] }
}

function within(stack: Stack, name: string, description?: string): Stack {
  return {
    ...stack,
    names: [name, ...stack.names],
    descriptions: description ? [description, ...stack.descriptions] : stack.descriptions,
  }
}

/** `slices` are alike. */
function split(slices: Slice[]): Stack[] {
  const normal = directionsOf(slices[0].plane)[2]
  const depthOf = (slice: Slice): number => dot(slice.plane.positionLps, normal)
  const depthsOf = (some: Slice[]): number[] => groupByDepth(some, depthOf).depths
  const { places, depths } = groupByDepth(slices, depthOf)
  for (const place of places) place.sort(inTime)
  const deepest = places.reduce((most, place) => Math.max(most, place.length), 0)
  const irregular = depths.length > 2 && latticeStep(depths) === undefined

  for (const [trait, word, describe] of deepest > 1 || irregular ? SPLITS : []) {
    const groups = [...Map.groupBy(slices, ({ traits }) => traits[trait])]
    if (groups.length === 1) continue
    const groupDepths = groups.map(([, group]) => depthsOf(group))
    if (!areVolumes(groupDepths, depths.length, deepest, irregular)) continue
    if (groups.every(([value]) => typeof value === 'number')) groups.sort(([a], [b]) => Number(a) - Number(b))
    return groups.flatMap(([value, group], index) => {
      const description = describe && value !== undefined ? describe(value) : `${word} ${index + 1} of ${groups.length}`
      return split(group).map((stack) => within(stack, `${word}-${index + 1}`, description))
    })
  }
  return splitByOrder(places, deepest)
}

/** Where most places have several slices, the nth of each make a time point. A few extra ones are doubles. */
function splitByOrder(places: Slice[][], deepest: number): Stack[] {
  const nth = (index: number): Slice[] => places.flatMap((place) => place[index] ?? [])
  if (nth(1).length * 2 < places.length) {
    const doubles = places.flatMap((place) => place.slice(1))
    return [plainStack(nth(0), doubles)]
  }
  const warnings = places.some((place) => place.length !== deepest) ? [RAGGED] : []
  return Array.from({ length: deepest }, (_, index) =>
    within(
      { ...plainStack(nth(index)), warnings: [...warnings] },
      `time-${index + 1}`,
      `time ${index + 1} of ${deepest}`,
    ),
  )
}

/** Whether groups of slices are volumes of one region, rather than pieces of one volume. */
function areVolumes(groups: number[][], places: number, deepest: number, irregular: boolean): boolean {
  const largest = groups.reduce((a, b) => (b.length > a.length ? b : a))
  const overlap = groups.every(
    (depths) =>
      lowerMedian(depths) > largest[0] - SAME_PLACE_MM && lowerMedian(depths) < largest.at(-1)! + SAME_PLACE_MM,
  )
  const repeated = groups.length <= deepest && largest.length >= (2 / 3) * places
  const shifted = irregular && groups.every((depths) => depths.length > 2 && isEven(depths))
  return overlap && (repeated || shifted)
}
