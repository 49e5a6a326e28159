import { z } from 'zod'
import { BRAIN_METHODS, METHODS } from './methods/list.ts'

export const BRAIN_JOB_TITLE = 'Brain segmentation'
export const BRAIN_MAPS = ['probabilities', 'bias', 'corrected', 'residual', 'prior'] as const

export const brainParametersSchema = z.object({
  method: z.enum(BRAIN_METHODS).default('em-mf').meta({ title: 'Method', description: 'the segmentation method' }),
  contrast: z.enum(['auto', 't1', 't2', 'pd', 'flair']).default('auto').meta({
    title: 'Contrast',
    description: 'the weighting of the image, which decides how its classes are named',
  }),
  beta: z.number().min(0).max(10).optional().meta({
    title: 'Smoothing (beta)',
    description: "the pull of each neighbour, by default the method's own; 0 turns the MRF off",
  }),
  weight: z
    .number()
    .min(0)
    .max(1)
    .default(0.3)
    .meta({ title: 'HMRF weight', description: 'the smoothing of hmrf26, from 0 to 1' }),
  bias: z.boolean().default(true).meta({ title: 'Bias field', description: 'estimate the bias field' }),
  biasScaleMm: z.number().min(20).max(300).default(70).meta({
    title: 'Bias scale (mm)',
    description: 'the distance over which the bias field changes',
  }),
  partialVolume: z
    .boolean()
    .default(true)
    .meta({ title: 'Partial volume', description: 'model voxels that mix two tissues' }),
  geometricPrior: z.boolean().default(true).meta({
    title: 'Geometric prior',
    description: "use each voxel's place relative to the surface and the ventricles",
  }),
  wholeHead: z.boolean().default(false).meta({
    title: 'Whole head',
    description: 'segment the whole head, with a class for skin and scalp',
  }),
  start: z
    .enum(['anatomy', 'otsu', 'kmeans'])
    .default('anatomy')
    .meta({ title: 'Start', description: 'where the classes start' }),
  classPrior: z.number().min(0).max(1).optional().meta({
    title: 'MAP strength',
    description:
      'hold means, covariances and weights near their start (MAP-EM), as if by this share of the voxels; by default 0 on T1, 0.2 on T2 and PD, and 0.6 on FLAIR',
  }),
  q: z.number().gt(1.5).max(5).default(1.6).meta({ title: 'Fuzziness (q)', description: 'the fuzziness of fcm' }),
  neighbourhoodMm: z.number().min(1).max(100).default(20).meta({
    title: 'Neighbourhood (mm)',
    description: "the width of the Gaussian that fcm's bias field is averaged over",
  }),
  align: z
    .boolean()
    .default(true)
    .meta({ title: 'Align channels', description: 'align the other channels rigidly to the image' }),
  maxIterations: z
    .int()
    .min(1)
    .max(1000)
    .default(60)
    .meta({ title: 'Most iterations', description: 'the most iterations to run' }),
})

export type BrainParameters = z.infer<typeof brainParametersSchema>
export type BrainMapKind = (typeof BRAIN_MAPS)[number]
type Key = keyof BrainParameters

/** Those that the chosen method reads, with its own beta filled in. */
export function parametersInUse(parameters: BrainParameters): Partial<BrainParameters> {
  const { parameters: keys, beta } = METHODS[parameters.method]
  const complete = { ...parameters, beta: parameters.beta ?? beta }
  return Object.fromEntries(keys.map((key) => [key, complete[key]]))
}

/** A warning for each parameter that was changed although the chosen method does not read it. */
export function unreadParameters(parameters: BrainParameters): string[] {
  const defaults = brainParametersSchema.parse({})
  return (Object.keys(parameters) as Key[])
    .filter((key) => parameters[key] !== defaults[key] && !METHODS[parameters.method].parameters.includes(key))
    .map((key) => `"${brainParametersSchema.shape[key].meta()?.title}" has no effect on ${parameters.method}.`)
}
