/** What is known of a method without loading it. */
interface MethodFacts<Key = string> {
  title: string
  /** The keys of the brain's parameters that it reads. */
  parameters: readonly Key[]
  /** Its own smoothing. */
  beta?: number
  /** It estimates a bias field whatever the parameters say. */
  alwaysBias?: boolean
  oneChannel?: boolean
}

const EVERY_METHOD = ['method', 'contrast', 'start', 'maxIterations'] as const
const EM = [...EVERY_METHOD, 'classPrior', 'align'] as const
const BIAS = ['bias', 'biasScaleMm'] as const

const LIST = {
  'em-mf': {
    title: 'EM with mean field (Kapur)',
    parameters: [...EM, ...BIAS, 'beta', 'partialVolume', 'geometricPrior', 'wholeHead'],
    beta: 1.5,
  },
  em: { title: 'EM (Wells)', parameters: [...EM, ...BIAS] },
  hmrf: { title: 'HMRF-EM (Zhang)', parameters: [...EM, ...BIAS, 'beta'], beta: 0.4 },
  hmrf26: { title: '26-neighbour HMRF', parameters: [...EM, ...BIAS, 'weight'] },
  'gmm-icm': { title: 'Gaussian mixture with ICM', parameters: [...EM, 'beta'], beta: 0.3 },
  fcm: {
    title: 'Fuzzy c-means',
    parameters: [...EVERY_METHOD, 'q', 'neighbourhoodMm'],
    alwaysBias: true,
    oneChannel: true,
  },
} as const satisfies Record<string, MethodFacts>

export type BrainMethodName = keyof typeof LIST

/** Every brain method. Each is the default export of `<name>.method.ts` in this folder. */
export const METHODS: Record<BrainMethodName, MethodFacts<(typeof LIST)[BrainMethodName]['parameters'][number]>> = LIST
export const BRAIN_METHODS = Object.keys(METHODS) as BrainMethodName[]
