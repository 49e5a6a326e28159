import { invert, transformVector, type Affine } from '../../core/volume/affine.ts'
import { channelsOf } from '../../core/volume/colour.ts'
import { perAxis, type Vec3 } from '../../core/volume/vector.ts'

/** Linear sRGB to CIE XYZ, relative to the D65 white that dcmqi, and with it 3D Slicer, uses. */
const RGB_TO_XYZ: Affine = {
  axes: [
    [0.4124 / 0.9505, 0.2126, 0.0193 / 1.089],
    [0.3576 / 0.9505, 0.7152, 0.1192 / 1.089],
    [0.1805 / 0.9505, 0.0722, 0.9505 / 1.089],
  ],
  origin: [0, 0, 0],
}
const KNEE = 6 / 29

/** RecommendedDisplayCIELabValue: L from 0 to 100, and a and b from -128 to 127, each spread over 16 bits. */
export function hexToDicomLab(hex: string): Vec3 {
  const rgb = channelsOf(hex).map((value) => value / 255)
  const linear = perAxis((c) => (rgb[c] > 0.04045 ? ((rgb[c] + 0.055) / 1.055) ** 2.4 : rgb[c] / 12.92))
  const [x, y, z] = transformVector(RGB_TO_XYZ, linear).map((t) =>
    t > KNEE ** 3 ? Math.cbrt(t) : t / (3 * KNEE ** 2) + 4 / 29,
  )
  const lab = [(116 * y - 16) * 655.35, (500 * (x - y) + 128) * 257, (200 * (y - z) + 128) * 257]
  return perAxis((c) => Math.round(lab[c]))
}

/** Red, green and blue from 0 to 255, or beyond for a colour that sRGB lacks. */
export function dicomLabToRgb([l, a, b]: readonly number[]): number[] {
  const y = (l / 655.35 + 16) / 116
  const roots = [y + (a / 257 - 128) / 500, y, y - (b / 257 - 128) / 200]
  const xyz = perAxis((c) => (roots[c] > KNEE ? roots[c] ** 3 : 3 * KNEE ** 2 * (roots[c] - 4 / 29)))
  const linear = transformVector(invert(RGB_TO_XYZ), xyz)
  return linear.map((t) => 255 * (t > 0.0031308 ? 1.055 * t ** (1 / 2.4) - 0.055 : 12.92 * t))
}
