import { Button, Group, SimpleGrid, Stack, TagsInput, TextInput } from '@mantine/core'
import { useState, type ReactElement } from 'react'
import type { ModelSummary } from '../../../core/lesion/model.ts'
import {
  channelNameSchema,
  MAX_CHANNELS,
  trainingParameters,
  type TrainingParameters,
} from '../../../core/lesion/parameters.ts'
import type { JobHandle } from '../../api/jobs.ts'
import { useAllSeries, useSegmentationsOf, type Series } from '../../api/library.ts'
import { useModels } from '../../api/models.ts'
import { JobProgress } from '../../controls/JobProgress.tsx'
import { ParameterForm } from '../../controls/ParameterForm.tsx'
import { Warnings } from '../../controls/Warnings.tsx'
import { reporting } from '../../shell/notify.ts'
import { scanName, useIdentityHidden } from '../../shell/privacy.ts'
import { editsSaved } from '../../workspace/panel.ts'
import { CaseTable } from './CaseTable.tsx'
import { contrastOf } from './choices.ts'
import { client } from './client.ts'
import { FoldedSettings } from './FoldedSettings.tsx'
import { ModelReport } from './ModelReport.tsx'
import { isComplete, resolveCase, type CaseChoices } from './training-cases.ts'

interface Props {
  series: Series
  job: JobHandle
  onTrained(modelId: string): void
  onClose(): void
}

export function TrainingDialog({ series, job, onTrained, onClose }: Props): ReactElement {
  const hidden = useIdentityHidden()
  const { data: library = [] } = useAllSeries()
  const { data: models = [] } = useModels('lesion')
  const [name, setName] = useState(models.length > 0 ? `Lesion model ${models.length + 1}` : 'Lesion model')
  const [names, setNames] = useState([contrastOf(series) ?? 'image'])
  const [choices, setChoices] = useState<Record<string, CaseChoices>>({})
  const [settings, setSettings] = useState<Partial<TrainingParameters>>({})
  const [outcome, setOutcome] = useState<{ summary: ModelSummary; warnings: string[]; caseNames: string[] }>()

  // A model is for pictures or for volumes.
  const flat = series.grid.dimensions.includes(1)
  const candidates = library.filter(
    ({ segmentations, grid }) => segmentations.total > 0 && grid.dimensions.includes(1) === flat,
  )
  const ticked = candidates.filter(({ id }) => id in choices)
  const drawn = useSegmentationsOf(ticked) ?? []
  const cases = ticked.map((own) => {
    const study = library.filter(({ studyId }) => studyId === own.studyId)
    const segmentations = drawn.filter(({ seriesId }) => seriesId === own.id)
    return resolveCase({ series: own, study, segmentations }, names, choices[own.id])
  })
  // A model of unknown accuracy should be the user's choice, wherever there is a patient to leave out.
  const parameters = { crossValidate: new Set(ticked.map(({ patient }) => patient.key)).size > 1, ...settings }
  const namesError = names.map((channel) => channelNameSchema.safeParse(channel).error?.issues[0].message).find(Boolean)
  const ready =
    name.trim() &&
    names.length > 0 &&
    !namesError &&
    cases.length > 0 &&
    cases.every(isComplete) &&
    trainingParameters.safeParse(parameters).success

  async function train(): Promise<void> {
    await editsSaved()
    const chosen = cases.map(({ labelsId, maskId, channelIds }) => ({
      labelsId: labelsId!,
      maskId,
      channels: names.map((channel, index) => ({ name: channel, seriesId: channelIds[index]! })),
    }))
    const result = await job.start(client.train.$post({ json: { name, cases: chosen, parameters } }))
    if (!result) return
    onTrained(result.modelId)
    setOutcome({ ...result, caseNames: ticked.map((own) => scanName(own, hidden)) })
  }

  if (outcome) {
    return (
      <Stack gap="sm">
        <ModelReport {...outcome} />
        <Warnings warnings={outcome.warnings} />
        <Button ml="auto" onClick={onClose}>
          Done
        </Button>
      </Stack>
    )
  }
  const field = (key: keyof TrainingParameters): ReactElement => (
    <ParameterForm
      key={key}
      schema={trainingParameters}
      only={[key]}
      values={parameters}
      onChange={(values) => setSettings({ ...settings, [key]: values[key] })}
    />
  )
  return (
    <Stack gap="sm">
      <SimpleGrid cols={2}>
        <TextInput label="Name" maxLength={200} value={name} onChange={(event) => setName(event.currentTarget.value)} />
        <TagsInput
          size="xs"
          label="Channels"
          placeholder="Add one, such as t1"
          data={[...new Set(candidates.flatMap((own) => contrastOf(own) ?? []))]}
          maxTags={MAX_CHANNELS}
          error={namesError}
          value={names}
          onChange={(tags) => setNames(tags.map((tag) => tag.toLowerCase()))}
        />
      </SimpleGrid>
      <CaseTable {...{ candidates, names, choices, cases }} onChange={setChoices} />
      {field('crossValidate')}
      <FoldedSettings>
        <SimpleGrid cols={3}>{(['trees', 'seed', 'folds'] as const).map(field)}</SimpleGrid>
      </FoldedSettings>
      <JobProgress job={job.state} />
      <Group justify="flex-end">
        <Button disabled={!ready || job.busy} onClick={() => reporting('Training could not start', train())}>
          Train on {cases.length === 1 ? '1 case' : `${cases.length} cases`}
        </Button>
      </Group>
    </Stack>
  )
}
