import '@kitware/vtk.js/Rendering/Profiles/Geometry'
import vtkDataArray from '@kitware/vtk.js/Common/Core/DataArray'
import vtkPolyData from '@kitware/vtk.js/Common/DataModel/PolyData'
import vtkActor from '@kitware/vtk.js/Rendering/Core/Actor'
import vtkCellPicker from '@kitware/vtk.js/Rendering/Core/CellPicker'
import vtkMapper from '@kitware/vtk.js/Rendering/Core/Mapper'
import vtkRenderer from '@kitware/vtk.js/Rendering/Core/Renderer'
import vtkRenderWindow from '@kitware/vtk.js/Rendering/Core/RenderWindow'
import vtkOpenGLRenderWindow from '@kitware/vtk.js/Rendering/OpenGL/RenderWindow'
import { channelsOf } from '../../core/volume/colour.ts'
import { add, cross, scale, type Vec3 } from '../../core/volume/vector.ts'
import type { Point } from './camera.ts'
import { vertexColours, vertexNormals, type Orbit, type Surface } from './surface.ts'

/** Software GL slows with every pixel, and a larger picture of a smooth surface shows no more. */
const MAX_PIXELS = 1_200_000

/** Draws surfaces with vtk.js, the renderer under Cornerstone. */
export class SurfaceScene {
  readonly #window = vtkRenderWindow.newInstance()
  readonly #view = vtkOpenGLRenderWindow.newInstance()
  readonly #renderer = vtkRenderer.newInstance({ background: [0, 0, 0] })
  // On software GL, antialiasing would double the time of a frame.
  readonly #gl = this.#view.getCanvas()!.getContext('webgl2', { antialias: false, preserveDrawingBuffer: true })!
  readonly #screen: HTMLCanvasElement
  /** The size of the frame that is wanted next, if one is. */
  #wanted?: Point
  #drawing = false

  constructor(screen: HTMLCanvasElement) {
    this.#screen = screen
    this.#window.addView(this.#view)
    this.#window.addRenderer(this.#renderer)
    this.#renderer.getActiveCamera().setParallelProjection(true)
  }

  setSurfaces(surfaces: readonly Surface[]): void {
    this.#renderer.removeAllActors()
    for (const surface of surfaces) this.#renderer.addActor(actorOf(surface))
  }

  /** Shows a ball about `centreLps` whole at a zoom of 1. */
  draw({ towards, up, zoom, panMm }: Orbit, centreLps: Vec3, radiusMm: number, [width, height]: Point): void {
    const ratio = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)))
    const focus = add(centreLps, add(scale(cross(towards, up), panMm[0]), scale(up, -panMm[1])))
    const camera = this.#renderer.getActiveCamera()
    camera.setFocalPoint(...focus)
    camera.setPosition(...add(focus, scale(towards, -4 * radiusMm)))
    camera.setViewUp(...up)
    camera.setParallelScale((radiusMm / zoom) * Math.max(1, height / width))
    this.#renderer.resetCameraClippingRange()
    this.#wanted = [Math.round(width * ratio), Math.round(height * ratio)]
    if (!this.#drawing) void this.#drawFrames()
  }

  /** A WebGL canvas in the page would stall the whole window until each frame is done, so frames are copied when ready. */
  async #drawFrames(): Promise<void> {
    const gl = this.#gl
    this.#drawing = true
    while (this.#wanted) {
      const [width, height] = this.#wanted
      this.#wanted = undefined
      this.#view.setSize(width, height)
      this.#window.render()
      const done = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!
      gl.flush()
      do await new Promise(requestAnimationFrame)
      while (!gl.isContextLost() && gl.getSyncParameter(done, gl.SYNC_STATUS) !== gl.SIGNALED)
      if (gl.isContextLost()) return
      gl.deleteSync(done)
      Object.assign(this.#screen, { width, height }).getContext('2d')!.drawImage(gl.canvas, 0, 0)
    }
    this.#drawing = false
  }

  /** The point of a surface that is seen at a place on screen. */
  pick([x, y]: Point): Vec3 | undefined {
    const [width, height] = this.#view.getSize()
    const ratio = width / this.#screen.clientWidth
    const picker = vtkCellPicker.newInstance()
    picker.setTolerance(0)
    picker.pick([x * ratio, height - y * ratio, 0], this.#renderer)
    return picker.getActors().length > 0 ? (picker.getPickPosition() as unknown as Vec3) : undefined
  }

  destroy(): void {
    this.#view.delete()
    // Left to the garbage collector, contexts pile up until the browser takes the oldest away.
    this.#gl.getExtension('WEBGL_lose_context')?.loseContext()
  }
}

function actorOf(surface: Surface): vtkActor {
  const { positions, triangles, colour } = surface
  const cells = new Uint32Array((triangles.length / 3) * 4).fill(3)
  for (let corner = 0; corner < triangles.length; corner++) cells[corner + 1 + ((corner / 3) | 0)] = triangles[corner]
  const data = vtkPolyData.newInstance()
  data.getPoints().setData(positions, 3)
  data.getPolys().setData(cells)
  const array = (name: string, values: Float32Array | Uint8Array): vtkDataArray =>
    vtkDataArray.newInstance({ name, values, numberOfComponents: 3 })
  data.getPointData().setNormals(array('normals', vertexNormals(surface)))
  const mapper = vtkMapper.newInstance()
  mapper.setInputData(data)
  const actor = vtkActor.newInstance()
  actor.setMapper(mapper)
  actor.getProperty().set({ ambient: 0.2, diffuse: 0.8 })
  if (typeof colour === 'string') {
    const [red, green, blue] = channelsOf(colour).map((value) => value / 255)
    actor.getProperty().setColor(red, green, blue)
  } else data.getPointData().setScalars(array('colours', vertexColours(colour)))
  return actor
}
