import { z } from 'zod'
import { labelSchema } from '../core/volume/labels.ts'

const values = z.array(labelSchema.shape.value)

/** The user's own matching of two segmentations' labels. */
export const pairsSchema = z.array(z.object({ reference: values, test: values }))
