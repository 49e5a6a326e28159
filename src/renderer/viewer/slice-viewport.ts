import {
  Enums,
  metaData,
  RenderingEngine,
  setUseCPURendering,
  utilities,
  type StackViewport,
  type Types,
} from '@cornerstonejs/core'
import { spacingMm, withVoxels, type Volume } from '../../core/volume/volume.ts'
import type { Projection } from './camera.ts'
import type { Overlay } from './overlays.ts'

// Cornerstone is given one slice at a time, on its CPU path. Its volume path uploads whole scans as textures, which is
// slow without a GPU, and keeps them in a global cache. This way the planes need no WebGL, and it holds no scan.
setUseCPURendering(true)
const engine = new RenderingEngine('lamina')

/** With no geometry given, Cornerstone's world is the slice's own columns and rows. */
const IMAGE_ID = 'slice'
const MODULES: string[] = [
  Enums.MetadataModules.IMAGE_PLANE,
  Enums.MetadataModules.IMAGE_PIXEL,
  Enums.MetadataModules.GENERAL_SERIES,
]
metaData.addProvider((module: string) => (MODULES.includes(module) ? {} : undefined))

export interface GreyWindow {
  lower: number
  upper: number
}

/** Grey levels of 0 to 255. Cornerstone's own look-up tables take only whole numbers. NaN becomes black. */
export function windowed(slice: Volume, { lower, upper }: GreyWindow, inverted: boolean): Volume<Uint8Array> {
  const { voxels } = slice
  const grey = new Uint8ClampedArray(voxels.length)
  const [black, white] = inverted ? [upper, lower] : [lower, upper]
  const gain = 255 / (white - black)
  for (let offset = 0; offset < grey.length; offset++) grey[offset] = (voxels[offset] - black) * gain
  return withVoxels(slice, new Uint8Array(grey.buffer))
}

export interface Frame {
  grey: Volume<Uint8Array>
  projection: Projection
  smooth: boolean
  overlays: readonly Overlay[]
}

/** A Cornerstone viewport for slices of one size. */
export class SliceViewport {
  readonly #viewport: StackViewport
  readonly #listening = new AbortController()
  #frame?: Frame
  #camera?: string

  constructor(element: HTMLDivElement) {
    const viewportId = crypto.randomUUID()
    engine.enableElement({ viewportId, element, type: Enums.ViewportType.STACK })
    this.#viewport = engine.getViewport(viewportId) as StackViewport
    element.addEventListener(Enums.Events.IMAGE_RENDERED, () => this.#drawOverlays(), this.#listening)
  }

  show(frame: Frame): void {
    const viewport = this.#viewport
    const { size, voxelPixels, centre } = frame.projection
    // Cornerstone's own resizing forgets the pixel ratio on this path.
    const [width, height] = size.map((length) => Math.round(length * devicePixelRatio))
    if (viewport.canvas.width !== width || viewport.canvas.height !== height) {
      Object.assign(viewport.canvas, { width, height }).style.aspectRatio = ''
    }
    if (frame.grey !== this.#frame?.grey) viewport.renderImageObject(asImage(frame.grey))
    if (frame.smooth !== this.#frame?.smooth) {
      const { LINEAR, NEAREST } = Enums.InterpolationType
      viewport.setProperties({ interpolationType: frame.smooth ? LINEAR : NEAREST })
    }
    // Setting the camera makes the browser lay out the page, which scrolling and brushing can do without.
    const camera = String([width, height, voxelPixels, centre])
    if (camera !== this.#camera) {
      viewport.setCamera({ scale: Math.min(...voxelPixels) * devicePixelRatio, focalPoint: [...centre, 0] })
    }
    this.#camera = camera
    this.#frame = frame
    viewport.render()
  }

  destroy(): void {
    this.#listening.abort()
    engine.disableElement(this.#viewport.id)
  }

  /** The context still has the transform that the image was drawn with, so that nothing can slip against it. */
  #drawOverlays(): void {
    if (!this.#frame) return
    const context = this.#viewport.canvas.getContext('2d')!
    const { overlays, projection } = this.#frame
    for (const draw of overlays) draw(context, projection.plane, projection.slice)
  }
}

function asImage(grey: Volume<Uint8Array>): Types.IImage {
  const [width, height] = grey.dimensions
  const [columnPixelSpacing, rowPixelSpacing] = spacingMm(grey)
  const image: Partial<Types.IImage> = {
    imageId: IMAGE_ID,
    width,
    height,
    columns: width,
    rows: height,
    columnPixelSpacing,
    rowPixelSpacing,
    minPixelValue: 0,
    maxPixelValue: 255,
    slope: 1,
    intercept: 0,
    windowCenter: 128,
    windowWidth: 256,
    invert: false,
    voxelManager: utilities.VoxelManager.createImageVoxelManager({ width, height, scalarData: grey.voxels }),
  }
  return image as Types.IImage
}
