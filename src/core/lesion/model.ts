import { z } from 'zod'
import { isSoundTree, MAX_FEATURES } from '../forest/tree.ts'
import { labelSchema } from '../volume/labels.ts'
import { DESCRIPTOR_COUNT } from './descriptors.ts'
import type { FeatureGroup } from './features.ts'
import { NORMALISATIONS } from './normalise.ts'
import { channelNameSchema, MAX_CHANNELS, MAX_LABELS } from './parameters.ts'
import type { Pass } from './pass.ts'
import { DEPTH_LEVEL, TOP_LEVEL } from './scan.ts'

const level = z.int().min(0).max(TOP_LEVEL)
const groupSchema = z.object({ source: z.enum(['channel', 'depth', 'probability']), index: z.int().min(0), level })
const passSchema = z.object({
  level,
  cutoff: z.number().min(0).max(1),
  groups: z
    .array(groupSchema)
    .min(1)
    .max(Math.floor(MAX_FEATURES / DESCRIPTOR_COUNT)),
  trees: z
    .array(z.object({ nodes: z.instanceof(Int32Array), posteriors: z.instanceof(Uint8Array) }))
    .min(1)
    .max(1024),
})

const fieldsSchema = z.object({
  channels: z
    .array(
      z.object({
        name: channelNameSchema,
        /** As in DICOM. Absent if the training files did not say. */
        modality: z.string().optional(),
        normalisation: z.enum(NORMALISATIONS),
      }),
    )
    .min(1)
    .max(MAX_CHANNELS),
  /** Class k of the forests is `labels[k - 1]`. */
  labels: z.array(labelSchema).min(1).max(MAX_LABELS),
  /** Whether it is for 2D pictures. */
  planar: z.boolean(),
  /** Whether every training case had a mask. */
  masked: z.boolean(),
  /** The typical voxel of the training cases, and the voxel that the forests work at. */
  spacingMm: z.number().positive(),
  stepMm: z.number().positive(),
  passes: z.array(passSchema).min(1).max(8),
  training: z.object({
    caseCount: z.int(),
    seed: z.int(),
    laminaVersion: z.string(),
    /** Shares of the information gained, largest first. */
    importance: z.array(z.object({ feature: z.string(), share: z.number() })),
    /** If it was cross-validated: each case's Dice, over all lesion classes together. */
    dice: z.array(z.number()).optional(),
  }),
})

type Fields = z.infer<typeof fieldsSchema>

function canMeasure({ channels, labels, planar, passes }: Fields, pass: number, group: FeatureGroup): boolean {
  if (group.source === 'depth') return !planar && group.index === 0 && group.level === DEPTH_LEVEL
  if (group.source === 'channel') return group.index < channels.length && group.level >= passes[pass].level
  return pass > 0 && group.index < labels.length && group.level >= passes[pass - 1].level
}

export const lesionModelSchema = fieldsSchema.superRefine((model, context) => {
  const refuse = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', message, path })
  if (model.stepMm < model.spacingMm) refuse('finer than the training cases', 'stepMm')
  model.passes.forEach(({ groups, trees }, pass) => {
    if (!groups.every((group) => canMeasure(model, pass, group))) refuse('an unknown feature', 'passes', pass)
    if (!trees.every((tree) => isSoundTree(tree, groups.length * DESCRIPTOR_COUNT, model.labels.length + 1))) {
      refuse('a broken tree', 'passes', pass)
    }
  })
})

export type LesionModel = Omit<Fields, 'passes'> & { passes: Pass[] }
/** All but the forests. */
export type ModelSummary = Omit<LesionModel, 'passes'>

export function summaryOf({ passes: _passes, ...summary }: LesionModel): ModelSummary {
  return summary
}
