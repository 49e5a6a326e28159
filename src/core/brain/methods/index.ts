import type { BrainMethodName } from '../parameters.ts'
import { cuadra, gaussianMixture, wells, zhang } from './em-family.ts'
import { fuzzy } from './fuzzy.ts'
import { kapur } from './kapur.ts'
import type { BrainMethod } from './method.ts'

export const METHODS: Record<BrainMethodName, BrainMethod> = {
  'em-mf': kapur,
  em: wells,
  hmrf: zhang,
  hmrf26: cuadra,
  'gmm-icm': gaussianMixture,
  fcm: fuzzy,
}
