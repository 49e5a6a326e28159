import { ramp } from '../../core/numbers.ts'
import { boundingBox, crop } from '../../core/volume/box.ts'
import { channelsOf } from '../../core/volume/colour.ts'
import type { LabelVoxels } from '../../core/volume/labels.ts'
import type { Plane } from '../../core/volume/planes.ts'
import type { Grid, Volume } from '../../core/volume/volume.ts'
import { colourAt, packed, type ColourScale } from './colours.ts'
import { sharedSlice } from './shared-slice.ts'

/** Draws on a slice, in a context where its voxel (column, row) is the unit square at that place. */
export type Overlay = (context: CanvasRenderingContext2D, plane: Plane, slice: number) => void

export interface LabelStyle {
  /** The colour of each value that is shown. */
  colours: ReadonlyMap<number, string>
  fillOpacity: number
  outline: boolean
}

export function labelOverlay(map: Volume<LabelVoxels>, style: LabelStyle): Overlay {
  return (context, plane, slice) => drawLabels(context, sharedSlice(map, plane, slice), style)
}

export function drawLabels(context: CanvasRenderingContext2D, slice: Volume<LabelVoxels>, style: LabelStyle): void {
  // Labels often cover little of a large picture.
  const box = boundingBox(slice)
  if (!box) return
  const part = crop(slice, box)
  const { voxels } = part
  context.save()
  context.translate(box.start[0], box.start[1])
  if (style.fillOpacity > 0) {
    const palette = new Uint32Array(256 ** voxels.BYTES_PER_ELEMENT)
    for (const [value, colour] of style.colours) palette[value] = packed(channelsOf(colour), style.fillOpacity)
    drawPixels(context, part, (pixels) => {
      for (let offset = 0; offset < pixels.length; offset++) pixels[offset] = palette[voxels[offset]]
    })
  }
  if (style.outline) drawOutlines(context, part, style.colours)
  context.restore()
}

export interface HeatStyle {
  scale: ColourScale
  range: readonly [number, number]
  /** Only values within these limits are shown. */
  shown?: readonly [number, number]
  opacity: number
}

export function heatOverlay(map: Volume, { scale, range: [low, high], shown, opacity }: HeatStyle): Overlay {
  // Unless it is cut off, a map that starts at zero fades in, and leaves the anatomy clear where it says nothing.
  const fade = (step: number): number => (low === 0 && !shown ? Math.min(1, step / 48) : 1)
  const palette = Uint32Array.from({ length: 256 }, (_, step) =>
    packed(colourAt(scale, step / 255), opacity * fade(step)),
  )
  return (context, plane, slice) => {
    const values = sharedSlice(map, plane, slice)
    const { voxels } = values
    drawPixels(context, values, (pixels) => {
      for (let offset = 0; offset < pixels.length; offset++) {
        const value = voxels[offset]
        if (!(shown ? value >= shown[0] && value <= shown[1] : Math.abs(value) > 0)) continue
        pixels[offset] = palette[(255 * ramp(value, low, high)) | 0]
      }
    })
  }
}

function drawPixels(context: CanvasRenderingContext2D, slice: Grid, fill: (pixels: Uint32Array) => void): void {
  const [width, height] = slice.dimensions
  const image = new ImageData(width, height)
  fill(new Uint32Array(image.data.buffer))
  const canvas = new OffscreenCanvas(width, height)
  canvas.getContext('2d', { willReadFrequently: true })!.putImageData(image, 0, 0)
  context.imageSmoothingEnabled = false
  context.drawImage(canvas, 0, 0)
}

/** Lines just inside each label's voxels, as rectangles of whole pixels: crisp, and the quickest thing to fill. */
function drawOutlines(
  context: CanvasRenderingContext2D,
  { voxels, dimensions: [width, height] }: Volume<LabelVoxels>,
  colours: LabelStyle['colours'],
): void {
  const { a, d, e, f } = context.getTransform()
  const xs = Int32Array.from({ length: width + 1 }, (_, column) => Math.round(e + a * column))
  const ys = Int32Array.from({ length: height + 1 }, (_, row) => Math.round(f + d * row))
  const line = Math.max(1, Math.floor(Math.min(context.canvas.height / 320, 3 * devicePixelRatio, a / 2, d / 2)))
  const boxes = new Map([...colours.keys()].map((value) => [value, [] as number[]]))
  for (let row = 0, offset = 0; row < height; row++) {
    for (let column = 0; column < width; column++, offset++) {
      const value = voxels[offset]
      if (value === 0) continue
      const x = xs[column]
      const y = ys[row]
      const across = xs[column + 1] - x || 1
      const down = ys[row + 1] - y || 1
      if (row === 0 || voxels[offset - width] !== value) boxes.get(value)?.push(x, y, across, line)
      if (row === height - 1 || voxels[offset + width] !== value)
        boxes.get(value)?.push(x, y + down - line, across, line)
      if (column === 0 || voxels[offset - 1] !== value) boxes.get(value)?.push(x, y, line, down)
      if (column === width - 1 || voxels[offset + 1] !== value) boxes.get(value)?.push(x + across - line, y, line, down)
    }
  }
  context.save()
  context.resetTransform()
  for (const [value, box] of boxes) {
    context.fillStyle = colours.get(value)!
    for (let at = 0; at < box.length; at += 4) context.fillRect(box[at], box[at + 1], box[at + 2], box[at + 3])
  }
  context.restore()
}
