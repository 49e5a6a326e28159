import { crossValidate, foldsOf } from '../../core/lesion/cross-validate.ts'
import { summaryOf, type LesionModel, type ModelSummary } from '../../core/lesion/model.ts'
import { trainingParameters, type TrainingParameters } from '../../core/lesion/parameters.ts'
import { planModel } from '../../core/lesion/plan.ts'
import { trainModel } from '../../core/lesion/train.ts'
import { progressWithin, type ReportProgress } from '../../core/progress.ts'
import { writeModelFile } from '../../formats/model-file.ts'
import { defineJob } from '../job.ts'
import { LESION_MODEL } from '../lesion/model-format.ts'
import { openCases } from '../lesion/training-cases.ts'
import type { CaseSource } from '../training/cases.ts'

interface Request {
  /** Their channels are named. */
  cases: (CaseSource & { patient?: string })[]
  modality?: string
  parameters: Partial<TrainingParameters>
  out: string
}

export interface TrainingReport extends ModelSummary {
  /** In the order of `training.dice`. */
  caseNames: string[]
  warnings: string[]
}

export default defineJob('train-lesion', async (request: Request, { compute, report }): Promise<TrainingReport> => {
  compute.startThreads()
  const parameters = trainingParameters.parse(request.parameters)
  const patients = request.cases.map(({ patient, labels }) => patient ?? labels.path)
  const folds = parameters.crossValidate ? foldsOf(patients, parameters.folds) : []
  const models = 1 + new Set(folds).size
  const [read, trained] = [0.2 / models, 1 / models]
  const { cases, surveys, channels, warnings } = await openCases(
    request.cases,
    request.modality,
    progressWithin(report, 0, read),
  )

  const trainOn = (indices: number[], within: ReportProgress): Promise<LesionModel> => {
    const plan = planModel(
      indices.map((index) => surveys[index]),
      channels,
    )
    return trainModel(
      compute,
      plan,
      indices.map((index) => cases[index]),
      parameters,
      within,
    )
  }
  const model = await trainOn([...cases.keys()], progressWithin(report, read, trained))
  if (parameters.crossValidate) {
    model.training.dice = await crossValidate(compute, cases, folds, trainOn, progressWithin(report, trained, 1))
  }
  await writeModelFile(request.out, LESION_MODEL, model)
  return { ...summaryOf(model), caseNames: request.cases.map(({ name }) => name), warnings }
})
