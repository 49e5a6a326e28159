import { clamp } from '../../core/numbers.ts'
import { invert, transformPoint } from '../../core/volume/affine.ts'
import type { Plane } from '../../core/volume/planes.ts'
import { perAxis, type Vec3 } from '../../core/volume/vector.ts'
import type { Camera } from '../viewer/camera.ts'
import { update, workspace, type ViewName } from './store.ts'

/** Puts the crosshairs on the voxel nearest to an index. */
export function moveCursor(index: Vec3): void {
  const { dimensions } = workspace().image
  update({ cursor: perAxis((axis) => clamp(Math.round(index[axis]), 0, dimensions[axis] - 1)) })
}

export function showSlice(plane: Plane, slice: number): void {
  moveCursor(perAxis((axis) => (axis === plane.normal ? slice : workspace().cursor[axis])))
  update({ plane })
}

export function scrollSlices(plane: Plane, by: number): void {
  showSlice(plane, workspace().cursor[plane.normal] + by)
}

export function setCamera(plane: Plane, camera: Camera): void {
  update(({ cameras }) => ({ cameras: { ...cameras, [plane.name]: camera } }))
}

/** Moves the crosshairs to a point of the patient, and brings it to the middle of the views that are zoomed in. */
export function jumpTo(pointLps: Vec3): void {
  const { image, planes, cameras } = workspace()
  moveCursor(transformPoint(invert(image.voxelToLps), pointLps))
  for (const plane of planes) {
    const zoom = cameras[plane.name]?.zoom ?? 1
    const inPlane = transformPoint(invert(plane.toVoxel), workspace().cursor)
    const [right, down] = [plane.across, plane.down].map(
      (axis, side) => (inPlane[side] + 0.5 - image.dimensions[axis] / 2) * Math.hypot(...image.voxelToLps.axes[axis]),
    )
    setCamera(plane, { zoom, panMm: zoom > 1 ? [right, down] : [0, 0] })
  }
}

export function toggleEnlarged(view: ViewName): void {
  update(({ enlarged, planes, plane }) => ({
    hover: undefined,
    enlarged: enlarged ? undefined : view,
    plane: planes.find(({ name }) => name === view) ?? plane,
  }))
}
