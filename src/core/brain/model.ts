import { z } from 'zod'
import { voxelCount } from '../volume/volume.ts'
import { ATLAS_GRID } from './atlas.ts'
import { HEAD_AXES, HEAD_CLASS_COUNT } from './head-prior.ts'
import { SHIFT_COUNT } from './shift-tables.ts'

const floats = (length: number): z.ZodType<Float32Array> =>
  z.custom<Float32Array>(
    (value) => value instanceof Float32Array && value.length === length && value.every(Number.isFinite),
    `expected ${length} finite numbers`,
  )

const matrix = (size: number): z.ZodType<number[][]> => z.array(z.array(z.number()).length(size)).length(size)

/** What `lamina train brain` learns. It holds averages only, and nothing that names a subject. */
const brainModelSchema = z.object({
  caseCount: z.int().min(1),
  /** J for CSF, grey and white matter. */
  interaction: matrix(3),
  /** On `ATLAS_GRID`: the mean tissue level, and the mean of labelled white matter less the share that intensity gave. */
  atlas: z.object({ tissue: floats(voxelCount(ATLAS_GRID)), whiteExcess: floats(voxelCount(ATLAS_GRID)) }),
  /** The entries of the tables that shift the boundary of grey matter with CSF and with white matter. */
  shifts: z.object({ csf: floats(SHIFT_COUNT), white: floats(SHIFT_COUNT) }),
  /** Absent if no training case showed a whole head. */
  head: z
    .object({
      interaction: matrix(HEAD_CLASS_COUNT),
      probabilities: floats(HEAD_AXES.reduce((size, { bins }) => size * bins, HEAD_CLASS_COUNT)),
    })
    .optional(),
})

export type BrainModel = z.infer<typeof brainModelSchema>

export const BRAIN_MODEL_FORMAT = { kind: 'brain', version: 1, schema: brainModelSchema }
