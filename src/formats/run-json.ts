import { isUnscaled, type Grid } from '../core/volume/volume.ts'
import { PIXELS_PER_UNIT, pixelName, scaled } from './pixel-units.ts'

/** The figures of a run that a picture with no pixel size can have, and their units. */
const UNITS = { volumeMl: 'ml', fractionVolumesMl: 'ml', diameterMm: 'mm' }

type Conversions = Map<string, { key: string; factor: number }>

const TO_PIXELS: Conversions = new Map(
  Object.entries(UNITS).map(([key, unit]) => [key, { key: pixelName(key), factor: PIXELS_PER_UNIT[unit] }]),
)
const FROM_PIXELS: Conversions = new Map(
  [...TO_PIXELS].map(([key, pixels]) => [pixels.key, { key, factor: 1 / pixels.factor }]),
)

/** A run as `run.json` has it. Millimetres would be made up for a picture, so its figures are in pixels. */
export function runJson(run: { inputs: readonly Grid[] }): string {
  return JSON.stringify(run, isUnscaled(run.inputs[0]) ? converting(TO_PIXELS) : undefined, 2) + '\n'
}

export function parseRunJson<Run>(text: string): Run {
  return JSON.parse(text, converting(FROM_PIXELS))
}

function converting(conversions: Conversions): (key: string, value: unknown) => unknown {
  const convert = ([name, value]: [string, number | number[]]): [string, unknown] => {
    const conversion = conversions.get(name)
    if (!conversion) return [name, value]
    const { key, factor } = conversion
    return [key, Array.isArray(value) ? value.map((each) => scaled(each, factor)) : scaled(value, factor)]
  }
  return (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).map(convert)) : value)
}
