import { z } from 'zod'
import { PRIMITIVES } from '../geometric-prior/primitives.ts'

export const kneeParameters = z.object({
  side: z
    .enum(['left', 'right'])
    .optional()
    .meta({ title: 'Side', description: "the knee's side, which is otherwise told from its shape" }),
  primitives: z
    .array(z.enum([...PRIMITIVES, 'none']))
    .optional()
    .meta({
      title: 'Primitives',
      description: "what the cartilage's prior goes by, instead of what training picked",
    }),
  smoothing: z.number().min(0).max(2).default(0.2).meta({
    title: 'Smoothing',
    description: 'how strongly neighbouring voxels tend to the same class',
  }),
})

export type KneeParameters = z.infer<typeof kneeParameters>

export const KNEE_MAPS = ['prior', 'probabilities'] as const

/** How many label maps training needs, and how many show well how knees vary. */
export const [FEWEST_CASES, ENOUGH_CASES] = [3, 20]
