import { z } from 'zod'

const distanceMm = z.number().positive().max(50)
const index = z.tuple([z.number(), z.number(), z.number()]).readonly()

/** A change to the whole shape of one label. */
export const operationSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['grow', 'shrink', 'smooth']), distanceMm }),
  z.object({ kind: z.literal('fill-between'), axis: z.literal([0, 1, 2]) }),
  z.object({ kind: z.enum(['keep-largest', 'fill-holes']) }),
  z.object({ kind: z.literal('remove-small'), volumeMl: z.number().positive() }),
  z.object({ kind: z.enum(['keep-island', 'remove-island']), pointLps: index }),
])

export type Operation = z.infer<typeof operationSchema>

/** How far beyond a label an operation looks. Any margin at all is at least one voxel, so that edges are seen. */
export function marginMm(operation: Operation): number {
  if (operation.kind === 'smooth') return 3 * operation.distanceMm
  return operation.kind === 'grow' ? operation.distanceMm : Number.EPSILON
}
