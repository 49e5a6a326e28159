import { perAxis, type Vec3 } from './vector.ts'

/** Red, green and blue of `#rrggbb`, from 0 to 255. */
export function channelsOf(colour: string): Vec3 {
  return perAxis((channel) => Number.parseInt(colour.slice(1 + 2 * channel, 3 + 2 * channel), 16))
}

/** The inverse of `channelsOf`; channels are rounded and brought into range. */
export function colourOf(channels: readonly number[]): string {
  const bytes = Uint8ClampedArray.from(perAxis((channel) => channels[channel]))
  return `#${Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')}`
}
