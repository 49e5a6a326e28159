import { blame, InputError, quoted } from '../../core/errors.ts'
import { channelNameSchema } from '../../core/lesion/parameters.ts'
import { surveyCase, type CaseSurvey, type ChannelFacts, type TrainingCase } from '../../core/lesion/plan.ts'
import type { LoadCase } from '../../core/lesion/train.ts'
import type { ReportProgress } from '../../core/progress.ts'
import { modalityOf } from '../segmentation/inputs.ts'
import { readCase, type CaseSource, type LabelledCase } from '../training/cases.ts'

export interface TrainingCases {
  cases: LoadCase[]
  surveys: CaseSurvey[]
  channels: ChannelFacts[]
  warnings: string[]
}

/** Cases beyond this are read again whenever they are needed. */
const KEPT_BYTES = 400 * 2 ** 20

/** Reads every case once, so that a bad one is refused before any training. */
export async function openCases(
  sources: readonly CaseSource[],
  modality: string | undefined,
  report: ReportProgress,
): Promise<TrainingCases> {
  const names = channelNames(sources)
  const found: TrainingCases = { cases: [], surveys: [], channels: names.map((name) => ({ name })), warnings: [] }
  const casesOfWarning = new Map<string, string[]>()
  let keptBytes = 0
  for (const [index, source] of sources.entries()) {
    report({ fraction: index / sources.length, stage: `Reading case ${index + 1} of ${sources.length}` })
    const labelled = await readCase(source)
    await blame(source.name, () =>
      found.channels.forEach((channel, c) => {
        const own = modalityOf(channel.name, labelled.channels[c].modality, modality)
        if (own && channel.modality && own !== channel.modality) {
          throw new InputError(`the channel ${channel.name} is ${own}, but ${channel.modality} in an earlier case`)
        }
        channel.modality ??= own
      }),
    )
    const loaded = asTrainingCase(labelled)
    const survey = surveyCase(loaded)
    found.surveys.push(survey)
    const warnings = labelled.warnings.map((warning) => warning.slice(`${source.name}: `.length))
    if (survey.labels.length === 0) warnings.push('The labels are empty, so the whole case counts as background.')
    for (const warning of warnings) casesOfWarning.set(warning, [...(casesOfWarning.get(warning) ?? []), source.name])
    for (const volume of [...loaded.channels, loaded.labels, loaded.mask]) keptBytes += volume?.voxels.byteLength ?? 0
    found.cases.push(keptBytes < KEPT_BYTES ? kept(loaded) : rereading(source))
  }
  for (const [warning, cases] of casesOfWarning) {
    found.warnings.push(
      `${cases.length > 1 && cases.length === sources.length ? 'Every case' : cases.join(', ')}: ${warning}`,
    )
  }
  return found
}

// Apart from the loop above, whose closures would hold on to every case.
const kept =
  (loaded: TrainingCase): LoadCase =>
  async () =>
    loaded
const rereading =
  (source: CaseSource): LoadCase =>
  async () =>
    asTrainingCase(await readCase(source))

function channelNames(sources: readonly CaseSource[]): string[] {
  const [names, ...others] = sources.map(({ channels }) => channels.map(({ name }) => name!))
  if (names.length === 0) throw new InputError(`${sources[0].name}: the case has no image`)
  for (const [index, name] of names.entries()) {
    const { error } = channelNameSchema.safeParse(name)
    if (error) throw new InputError(`${quoted(name)}: ${error.issues[0].message}`)
    if (names.indexOf(name) !== index) throw new InputError(`the channel ${quoted(name)} was given twice`)
  }
  const odd = others.findIndex((own) => own.join() !== names.join())
  if (odd < 0) return names
  const [first, other] = [sources[0].name, sources[odd + 1].name]
  throw new InputError(
    `${other} has the channels ${others[odd].join(', ')}, but ${first} has ${names.join(', ')}; choose with --channels`,
  )
}

function asTrainingCase({ channels, labels, mask }: LabelledCase): TrainingCase {
  return { channels: channels.map(({ volume }) => volume), labels, mask }
}
