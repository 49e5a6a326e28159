import { InputError } from '../errors.ts'
import { presentLabels, neutralLabel, type Label, type LabelMap } from '../volume/labels.ts'
import { median } from '../volume/statistics.ts'
import { DEPTH_GROUP, groupsAt } from './features.ts'
import type { LesionModel, ModelSummary } from './model.ts'
import { LESION_LABEL, MAX_CHANNELS, MAX_LABELS } from './parameters.ts'
import type { Pass } from './pass.ts'
import { isPlanar } from './region.ts'
import { TOP_LEVEL, type LesionInput, type Preparation } from './scan.ts'
import { meanSpacingMm, stepWithinMm, typicalRadiusMm } from './step.ts'

export interface TrainingCase extends LesionInput {
  labels: LabelMap
}

/** What a model's design depends on, of one case. */
export interface CaseSurvey {
  planar: boolean
  masked: boolean
  spacingMm: number
  leastStepMm: number
  radiusMm: number
  labels: Label[]
}

export type Plan = Omit<ModelSummary, 'training'> & { passes: Omit<Pass, 'trees'>[] }
export type ChannelFacts = Omit<LesionModel['channels'][number], 'normalisation'>

const MOST_WORKING_VOXELS = 2 ** 24
/** The steps that a typical lesion's radius spans at most. Finer ones would only cost context. */
const STEPS_PER_RADIUS = { solid: 16, planar: 10 }
/** Lesions of a radius below this many steps count as small. */
const SMALL_RADIUS_STEPS = 8

export function surveyCase({ labels, mask }: TrainingCase): CaseSurvey {
  const present = presentLabels(labels.voxels)
  return {
    planar: isPlanar(labels),
    masked: mask !== undefined,
    spacingMm: meanSpacingMm(labels),
    leastStepMm: stepWithinMm(labels, MOST_WORKING_VOXELS),
    radiusMm: typicalRadiusMm(labels),
    labels: labels.labels.filter(({ value }) => present.includes(value)),
  }
}

/** Chooses resolution, normalisation and features from the size of the lesions. */
export function planModel(surveys: readonly CaseSurvey[], channels: readonly ChannelFacts[]): Plan {
  const { planar } = surveys[0]
  if (surveys.some((survey) => survey.planar !== planar))
    throw new InputError('the cases mix 2D pictures and 3D volumes')
  if (channels.length > MAX_CHANNELS) throw new InputError(`a model takes at most ${MAX_CHANNELS} channels`)
  const labels = labelsOf(surveys)
  const spacingMm = median(surveys.map((survey) => survey.spacingMm))
  const radiusMm = median(surveys.map((survey) => survey.radiusMm))
  const leastStepMm = median(surveys.map((survey) => survey.leastStepMm))
  const stepMm = Math.max(spacingMm, leastStepMm, radiusMm / STEPS_PER_RADIUS[planar ? 'planar' : 'solid'])
  // Wide context would let a forest learn where a few small lesions happened to lie.
  const small = radiusMm < SMALL_RADIUS_STEPS * stepMm
  const depth = planar ? [] : [DEPTH_GROUP]
  const coarse = [...groupsAt('channel', channels.length, 1, small ? 2 : TOP_LEVEL), ...depth]
  const fine = [
    ...groupsAt('channel', channels.length, 0, 2),
    ...depth,
    ...groupsAt('probability', labels.length, 1, small ? 1 : TOP_LEVEL),
  ]
  const normalisation = planar ? 'median' : small ? 'upper' : 'mode'
  return {
    channels: channels.map((channel) => ({
      ...channel,
      normalisation: channel.modality === 'CT' ? 'hounsfield' : normalisation,
    })),
    labels,
    planar,
    masked: surveys.every(({ masked }) => masked),
    spacingMm,
    stepMm,
    passes: [
      { level: 1, cutoff: 0, groups: coarse },
      { level: 0, cutoff: small ? 0.1 : 0.05, groups: fine },
    ],
  }
}

function labelsOf(surveys: readonly CaseSurvey[]): Label[] {
  const byValue = new Map(surveys.toReversed().flatMap(({ labels }) => labels.map((label) => [label.value, label])))
  const labels = [...byValue.values()].sort((a, b) => a.value - b.value)
  if (labels.length === 0) throw new InputError('no training case has a labelled lesion')
  if (labels.length > MAX_LABELS) {
    throw new InputError(`the cases hold ${labels.length} different labels, and a model takes at most ${MAX_LABELS}`)
  }
  const unnamed = labels.length === 1 && labels[0].name === neutralLabel(labels[0].value).name
  return unnamed ? [{ ...LESION_LABEL, value: labels[0].value }] : labels
}

export function preparationOf({ channels, stepMm }: Pick<Plan, 'channels' | 'stepMm'>): Preparation {
  return { normalisations: channels.map(({ normalisation }) => normalisation), stepMm }
}
