import { InputError, quoted } from '../errors.ts'
import { isUnscaled, type Grid } from '../volume/volume.ts'
import type { ModelSummary } from './model.ts'
import { isPlanar } from './region.ts'
import { meanSpacingMm } from './step.ts'

/** Voxels may be this many times larger or smaller than those that a model was trained on. */
const MOST_SPACING_RATIO = 4

/** For each of the model's channels, which of the given ones it is. Unnamed ones fill the places that are left, in order. */
export function matchChannels({ channels }: ModelSummary, given: readonly (string | undefined)[]): number[] {
  const names = channels.map(({ name }) => name)
  if (given.length !== names.length) {
    const wanted = `${names.length} channel${names.length > 1 ? 's' : ''} (${names.join(', ')})`
    throw new InputError(`the model takes ${wanted}, but ${given.length} ${given.length > 1 ? 'were' : 'was'} given`)
  }
  for (const [index, name] of given.entries()) {
    if (name === undefined) continue
    if (!names.includes(name))
      throw new InputError(`the model has no channel ${quoted(name)}; it takes ${names.join(', ')}`)
    if (given.indexOf(name) !== index) throw new InputError(`the channel ${quoted(name)} was given twice`)
  }
  const unnamed = [...given.keys()].filter((index) => given[index] === undefined)
  return names.map((name) => (given.includes(name) ? given.indexOf(name) : unnamed.shift()!))
}

/** Refuses a scan of another kind than the model has learnt. `modalities` are in the model's order. */
export function checkScan(model: ModelSummary, grid: Grid, modalities: readonly (string | undefined)[]): void {
  model.channels.forEach(({ name, modality }, index) => {
    const given = modalities[index]
    // A channel whose modality is unknown was not taken as Hounsfield units.
    const differs = modality ? given !== modality : given === 'CT'
    if (given && differs) {
      throw new InputError(`the model's channel ${name} is ${modality ?? 'not CT'}, but the scan is ${given}`)
    }
  })
  if (isPlanar(grid) !== model.planar) {
    const [trained, given] = model.planar ? ['2D pictures', 'a 3D volume'] : ['3D volumes', 'a 2D picture']
    throw new InputError(`the model was trained on ${trained}, but the scan is ${given}`)
  }
  const spacingMm = meanSpacingMm(grid)
  if (Math.max(spacingMm / model.spacingMm, model.spacingMm / spacingMm) > MOST_SPACING_RATIO) {
    const [trained, given] = [model.spacingMm, spacingMm].map((mm) => mm.toPrecision(2))
    const own = isUnscaled(grid) ? 'the picture has no pixel size' : `the scan's are ${given} mm`
    throw new InputError(`the model was trained on voxels of about ${trained} mm, but ${own}`)
  }
}
