import { clamp } from '../../core/numbers.ts'
import { channelsOf } from '../../core/volume/colour.ts'

/** Colours at even steps from the low end of a range to the high end. */
export type ColourScale = readonly string[]

/** Rises steadily in lightness, so that it reads the same with any colour vision. */
export const HEAT: ColourScale = ['#2a0f5c', '#7a1f7d', '#c43c62', '#f2752e', '#fbb61f', '#fcfaa8']
export const DIVERGING: ColourScale = ['#2f6fde', '#8fb8f2', '#f2f2f2', '#f5a673', '#e0491f']

/** Red, green and blue of 0 to 255 at a fraction of the scale. Beyond its ends it keeps their colours. */
export function colourAt(scale: ColourScale, fraction: number): number[] {
  const position = clamp(fraction, 0, 1) * (scale.length - 1)
  const [below, above] = [Math.floor(position), Math.ceil(position)].map((stop) => channelsOf(scale[stop]))
  return below.map((value, channel) => Math.round(value + (position % 1) * (above[channel] - value)))
}

/** A pixel as a little-endian word of `ImageData`. */
export function packed([red, green, blue]: readonly number[], opacity: number): number {
  return (red | (green << 8) | (blue << 16) | (Math.round(255 * opacity) << 24)) >>> 0
}
