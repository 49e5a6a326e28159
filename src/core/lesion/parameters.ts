import { z } from 'zod'
import { LESION } from '../volume/anatomy-codes.ts'

export const lesionParameters = z.object({
  threshold: z.number().min(0.05).max(0.95).optional().meta({
    title: 'Threshold',
    description: "the probability above which a voxel is lesion; by default it follows the scan's highest probability",
  }),
  beta: z.number().min(0).max(2).default(0.15).meta({
    title: 'Smoothing',
    description: 'the weight of a neighbour in the mean-field finish; 0 for none',
  }),
  minVolumeMm3: z.number().min(0).default(3).meta({
    title: 'Smallest lesion (mm³)',
    description: 'smaller lesions are left out',
  }),
})

export const trainingParameters = z.object({
  trees: z.int().min(4).max(256).default(48).meta({ title: 'Trees', description: 'trees in each pass' }),
  seed: z.int().min(0).default(1).meta({ title: 'Seed', description: 'the same seed gives the same model' }),
  crossValidate: z.boolean().default(false).meta({
    title: 'Cross-validate',
    description: 'measure Dice on each case with a model that has not seen it',
  }),
  folds: z.int().min(2).default(5).meta({
    title: 'Folds',
    description: 'the groups of cases left out in turn; as many as the cases is leave-one-out',
  }),
})

export type LesionParameters = z.output<typeof lesionParameters>
export type TrainingParameters = z.output<typeof trainingParameters>

export const LESION_MAPS = ['probabilities'] as const
/** The map of the probability of any lesion class. */
export const PROBABILITY_MAP = 'probability'

export const channelNameSchema = z.string().regex(/^[\w-]{1,40}$/, 'a channel name is letters, digits, _ and -')
export const MAX_CHANNELS = 8
export const MAX_LABELS = 8

/** In a segmentation that holds strokes, every other label is a class of lesion. */
export const BACKGROUND_STROKE = 2
export const LESION_LABEL = { value: 1, name: 'Lesion', colour: '#e6553f', anatomy: LESION }
export const STROKE_LABELS = [LESION_LABEL, { value: BACKGROUND_STROKE, name: 'Background', colour: '#4a8cf0' }]

/** The titles of the app's jobs, by which a panel finds one that is still running. */
export const LESION_JOBS = {
  segment: 'Lesion segmentation',
  train: 'Lesion training',
  accept: 'Lesions from strokes',
  threshold: 'Lesion threshold',
}
