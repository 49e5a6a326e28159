import { lesionModelSchema, type LesionModel } from '../../core/lesion/model.ts'
import type { ModelFormat } from '../../formats/model-file.ts'

/** The version also fixes how features are measured: a model's thresholds mean nothing on other ones. */
export const LESION_MODEL: ModelFormat<LesionModel> = { kind: 'lesion', version: 1, schema: lesionModelSchema }
