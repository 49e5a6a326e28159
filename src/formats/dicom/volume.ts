import { InputError } from '../../core/errors.ts'
import { sampleLinear } from '../../core/volume/resample.ts'
import { emptyLike, spacingMm, voxelCount, withVoxels, type Grid, type Voxels } from '../../core/volume/volume.ts'
import { reasonFor } from '../input/reasons.ts'
import { checkVolume } from '../limits.ts'
import type { Samples } from '../samples.ts'
import type { Scan } from '../scan.ts'
import { describePosition, layOut, type Share } from './layout.ts'
import type { Slice } from './slices.ts'
import type { Stack } from './stacks.ts'

const NOTES_SHOWN = 10

export async function loadStack(stack: Stack): Promise<Scan> {
  const [{ columns, rows, located, calibrated, image, plane }] = stack.slices
  checkVolume(layOut(stack.slices).grid)
  const { voxels, kept, faults } = await readSlices(stack.slices)
  const { grid, shares, gaps, warnings } = layOut(kept)
  checkVolume(grid)

  const doubles = stack.doubles.map(
    ({ plane }) =>
      `The slice at ${describePosition(plane.positionLps)} is doubled. The one with the lower number was used.`,
  )
  if (!located) {
    const order =
      kept.length > 1 ? ` The frames were stacked ${spacingMm(grid)[2]} mm apart, though they may be a film.` : ''
    warnings.push(`The files give no position or orientation, so left and right are not known.${order}`)
  }
  if (!calibrated)
    warnings.push(
      `The files give no pixel size. ${plane.pixelSpacing[1]} mm was assumed, so lengths and volumes are not to scale.`,
    )
  const imageWarnings = new Set(kept.flatMap((slice) => slice.image.warnings))
  return {
    volume: withVoxels(grid, shares ? resample(voxels, columns, rows, grid, shares()) : voxels),
    warnings: [
      ...stack.warnings,
      ...imageWarnings,
      ...abridged(faults),
      ...abridged(doubles),
      ...warnings,
      ...abridged(gaps),
    ],
    gaps: abridged(gaps),
    orientationUnknown: !located || image.orientationUnknown,
    invertedDisplay: image.invertedDisplay,
    lossy: image.lossy,
  }
}

function abridged(notes: string[]): string[] {
  return notes.length > NOTES_SHOWN
    ? [...notes.slice(0, NOTES_SHOWN), `The same holds in ${notes.length - NOTES_SHOWN} more places.`]
    : notes
}

/** The slices one after another, each with its own rescale. One that cannot be decoded is left out. */
async function readSlices(slices: Slice[]): Promise<{ voxels: Voxels; kept: Slice[]; faults: string[] }> {
  const area = slices[0].columns * slices[0].rows
  const kept: Slice[] = []
  const faults: string[] = []
  let voxels: Voxels | undefined
  let frame: { of: Slice; samples: Promise<Samples> } | undefined
  let firstError: unknown
  for (const slice of slices) {
    if (frame?.of.image !== slice.image || frame.of.frame !== slice.frame) {
      frame = { of: slice, samples: slice.image.pixels.read(slice.frame) }
    }
    try {
      const samples = cutOut(await frame.samples, slice)
      voxels ??= new (typeFor(samples, slices))(area * slices.length)
      if (!rescaleInto(voxels, kept.length * area, samples, slice)) {
        voxels = new Float32Array(voxels)
        rescaleInto(voxels, kept.length * area, samples, slice)
      }
      kept.push(slice)
    } catch (error) {
      firstError ??= error
      faults.push(
        `The slice at ${describePosition(slice.plane.positionLps)} was left out. Its file: ${reasonFor(error)}.`,
      )
    }
  }
  if (!voxels) throw new InputError(reasonFor(firstError))
  return { voxels: voxels.subarray(0, area * kept.length), kept, faults }
}

function cutOut(frame: Samples, { tileStart, columns, rows, image }: Slice): Samples {
  if (tileStart === undefined) return frame
  const tile = frame.slice(0, columns * rows)
  for (let row = 0, from = tileStart; row < rows; row++, from += image.pixels.columns) {
    tile.set(frame.subarray(from, from + columns), row * columns)
  }
  return tile
}

/** A first guess, which gives way to floats if a value turns out not to fit. */
function typeFor(samples: Samples, slices: Slice[]): new (length: number) => Voxels {
  if (slices.some(({ slope, intercept }) => !Number.isInteger(slope) || !Number.isInteger(intercept)))
    return Float32Array
  if (samples.BYTES_PER_ELEMENT > 2) return Float32Array
  if (slices.some(({ slope, intercept }) => slope !== 1 || intercept !== 0)) return Int16Array
  return samples instanceof Uint8Array ? Uint8Array : samples instanceof Uint16Array ? Uint16Array : Int16Array
}

/** Whether every value fitted. */
function rescaleInto(voxels: Voxels, start: number, samples: Samples, { slope, intercept }: Slice): boolean {
  if (slope === 1 && intercept === 0 && voxels.constructor === samples.constructor) {
    voxels.set(samples, start)
    return true
  }
  const target = voxels.subarray(start, start + samples.length)
  let misfits = 0
  for (let pixel = 0; pixel < target.length; pixel++) {
    const value = samples[pixel] * slope + intercept
    target[pixel] = value
    if (target[pixel] !== value) misfits++
  }
  return misfits === 0 || voxels instanceof Float32Array
}

/** Interpolates linearly within and between slices. Where there is no slice, it leaves the lowest value. */
function resample(stored: Voxels, columns: number, rows: number, grid: Grid, shares: Share[][]): Voxels {
  const [width, height] = grid.dimensions
  let blank = Infinity
  for (let offset = 0; offset < stored.length; offset++) if (stored[offset] < blank) blank = stored[offset]
  const voxels = emptyLike(stored, voxelCount(grid))
  const rounds = !(voxels instanceof Float32Array)
  const sums = new Float64Array(width * height)
  for (const [k, parts] of shares.entries()) {
    sums.fill(blank)
    for (const { slice, weight, column, row } of parts) {
      const source = {
        dimensions: [columns, rows, 1] as const,
        voxelToLps: grid.voxelToLps,
        voxels: stored.subarray(slice * columns * rows),
      }
      for (let j = 0, at = 0; j < height; j++) {
        for (let i = 0; i < width; i++, at++)
          sums[at] += weight * (sampleLinear(source, i - column, j - row, 0, blank) - blank)
      }
    }
    for (let at = 0, to = k * sums.length; at < sums.length; at++, to++)
      voxels[to] = rounds ? Math.round(sums[at]) : sums[at]
  }
  return voxels
}
