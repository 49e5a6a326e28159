import { perAxis, type Vec3 } from '../core/volume/vector.ts'

/** Red, green and blue from 0 to 255. */
export function rgbOfHex(hex: string): Vec3 {
  return perAxis((channel) => Number.parseInt(hex.slice(1 + 2 * channel, 3 + 2 * channel), 16))
}

export function hexOfRgb(rgb: readonly number[]): string {
  return `#${Buffer.from(Uint8ClampedArray.from(perAxis((channel) => rgb[channel]))).toString('hex')}`
}
