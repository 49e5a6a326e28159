import { z } from 'zod'
import { axisSteps } from '../geometric-prior/class-table.ts'
import { PRIMITIVES } from '../geometric-prior/primitives.ts'
import type { GeometricPrior } from '../geometric-prior/prior.ts'
import type { ShapeModel } from '../shape/shape-model.ts'
import { BONES } from './anatomy.ts'

export interface BoneModel extends ShapeModel {
  /** Per vertex, the share of the training knees with cartilage there, and its mean thickness in those. */
  cartilageFrequency: Float32Array
  cartilageMm: Float32Array
  prior: GeometricPrior
}

/** All that `lamina train knee` learns. It holds statistics over the cases, and neither their names nor their voxels. */
export interface KneeModel {
  caseCount: number
  bones: BoneModel[]
}

const floats = z.instanceof(Float32Array)

const tableSchema = z
  .object({
    axes: z.array(z.object({ min: z.number(), max: z.number(), bins: z.int().min(2), sigma: z.number() })).max(4),
    classCount: z.literal(2),
    probabilities: floats,
  })
  .refine(({ axes, probabilities }) => axisSteps(axes, 2).at(-1) === probabilities.length, 'wrong length')

const priorSchema = z
  .object({
    reachMm: z.number().positive().max(20),
    tables: z.record(z.enum(PRIMITIVES), tableSchema),
    combinations: z.array(
      z.object({
        primitives: z.array(z.enum(PRIMITIVES)),
        weights: z.array(z.number()),
        explained: z.number(),
        dice: z.number(),
      }),
    ),
    chosen: z.int().min(0),
  })
  .refine(({ combinations, chosen }) => chosen < combinations.length, 'no such combination')

const boneSchema = z
  .object({
    mean: floats,
    triangles: z.instanceof(Uint32Array),
    modes: z.array(floats),
    shaftEnd: z.instanceof(Uint8Array),
    pivot: z.tuple([z.number(), z.number(), z.number()]),
    cartilageFrequency: floats,
    cartilageMm: floats,
    prior: priorSchema,
  })
  .refine(
    ({ mean, triangles, modes, shaftEnd, cartilageFrequency, cartilageMm }) =>
      modes.every(({ length }) => length === mean.length) &&
      [shaftEnd, cartilageFrequency, cartilageMm].every(({ length }) => 3 * length === mean.length) &&
      triangles.every((vertex) => vertex < shaftEnd.length),
    'its arrays do not match',
  )

export const kneeModelSchema: z.ZodType<KneeModel> = z.object({
  caseCount: z.int(),
  bones: z.array(boneSchema).length(BONES.length),
})
