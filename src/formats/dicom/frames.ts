import { add, cross, dot, norm, perAxis, scale, type Vec3 } from '../../core/volume/vector.ts'
import type { Attributes, Key } from './attributes.ts'
import { directionsOf, type Plane } from './plane.ts'

const CENTIMETRES = 3

/** Where a frame's attributes of one kind are: in its own functional group, the shared one, or the file itself. */
export type Frame = (group: Key) => Attributes

export function framesOf(attributes: Attributes, count: number): Frame[] {
  const shared = attributes.item('SharedFunctionalGroupsSequence')
  const own = attributes.items('PerFrameFunctionalGroupsSequence')
  return Array.from(
    { length: count },
    (_, index) => (group) => own[index]?.item(group) ?? shared?.item(group) ?? attributes,
  )
}

export interface FrameGeometry {
  /** With the position or orientation missing, this is a placeholder. */
  plane: Plane
  located: boolean
  /** The file gives the size of a pixel. */
  calibrated: boolean
  thicknessMm?: number
  /** What the file says the step between slices is. */
  statedStepMm?: number
}

export function frameGeometry(file: Attributes, frame: Frame, index: number): FrameGeometry {
  const measures = frame('PixelMeasuresSequence')
  const spacing =
    [measures.numbers('PixelSpacing'), file.numbers('PixelSpacing'), file.numbers('ImagerPixelSpacing')].find(
      isSpacing,
    ) ?? ultrasoundSpacing(file)
  const stated = measures.number('SpacingBetweenSlices') ?? file.number('SpacingBetweenSlices')
  const place = placeOf(file, frame, index, stated)
  const aspect = file.numbers('PixelAspectRatio')
  return {
    plane: {
      ...(place ?? { positionLps: [0, 0, 0], orientation: [1, 0, 0, 0, 1, 0] }),
      pixelSpacing: spacing ?? [isSpacing(aspect) ? aspect[0] / aspect[1] : 1, 1],
    },
    located: Boolean(place && spacing),
    calibrated: Boolean(spacing),
    thicknessMm: Math.abs(measures.number('SliceThickness') ?? 0) || undefined,
    statedStepMm: Math.abs(stated ?? 0) || undefined,
  }
}

function isSpacing(values: number[]): values is [number, number] {
  return values.length === 2 && values.every((value) => value > 0)
}

function placeOf(
  file: Attributes,
  frame: Frame,
  index: number,
  stepMm?: number,
): Omit<Plane, 'pixelSpacing'> | undefined {
  const detector = file.item('DetectorInformationSequence')
  const positioned = frame('PlanePositionSequence')
  const position = (detector ?? positioned).numbers('ImagePositionPatient')
  const orientation = (detector ?? frame('PlaneOrientationSequence')).numbers('ImageOrientationPatient')
  if (position.length !== 3 || orientation.length !== 6) return undefined
  const [row, column] = [0, 3].map((start) => perAxis((axis) => orientation[start + axis]))
  if (Math.abs(norm(cross(row, column)) - 1) > 0.02 || Math.abs(dot(row, column)) > 0.02) return undefined
  const positionLps: Vec3 = perAxis((axis) => position[axis])
  if (positioned !== file || index === 0) return { positionLps, orientation }
  // Dose grids and nuclear medicine give one position, and the frames' distances from it.
  const offsets = file.numbers('GridFrameOffsetVector')
  const offsetMm = offsets.length > index ? offsets[index] - offsets[0] : index * (stepMm ?? 0)
  return { positionLps: add(positionLps, scale(directionsOf({ orientation })[2], offsetMm)), orientation }
}

/** From the regions that are measured in length both ways, if they agree and fit: a shrunk image keeps stale ones. */
function ultrasoundSpacing(file: Attributes): [number, number] | undefined {
  const spacings = file
    .items('SequenceOfUltrasoundRegions')
    .filter(
      (region) =>
        region.binary('PhysicalUnitsXDirection') === CENTIMETRES &&
        region.binary('PhysicalUnitsYDirection') === CENTIMETRES &&
        region.binary('RegionLocationMaxX1', 'uint32')! <= file.binary('Columns')! + 1 &&
        region.binary('RegionLocationMaxY1', 'uint32')! <= file.binary('Rows')! + 1,
    )
    .map((region) =>
      (['PhysicalDeltaY', 'PhysicalDeltaX'] as const).map((key) => 10 * Math.abs(region.binary(key, 'double')!)),
    )
    .filter(isSpacing)
  return spacings.every(([y, x]) => Math.hypot(y / spacings[0][0] - 1, x / spacings[0][1] - 1) < 0.01)
    ? spacings[0]
    : undefined
}
