import { kneeModelSchema, type KneeModel } from '../core/knee/model.ts'
import { readModelFile, type ModelFormat } from '../formats/model-file.ts'
import { resourcePath } from './resources.ts'

export const KNEE_MODEL: ModelFormat<KneeModel> = { kind: 'knee', version: 1, schema: kneeModelSchema }

/** The model at `path`, or the one that Lamina ships. */
export function readKneeModel(path = resourcePath('knee.model')): Promise<KneeModel> {
  return readModelFile(path, KNEE_MODEL)
}
