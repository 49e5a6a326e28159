import { Button, Group, Modal, Stack, Text } from '@mantine/core'
import { useState, type ReactElement } from 'react'
import type { ModelSummary } from '../../../core/lesion/model.ts'
import { LESION_JOBS, lesionParameters, type LesionParameters } from '../../../core/lesion/parameters.ts'
import { useJob } from '../../api/jobs.ts'
import { useStudySeries } from '../../api/library.ts'
import type { Model } from '../../api/models.ts'
import { JobProgress } from '../../controls/JobProgress.tsx'
import { ModelPicker } from '../../controls/ModelPicker.tsx'
import { ParameterForm } from '../../controls/ParameterForm.tsx'
import { lengthUnit } from '../../workspace/panel.ts'
import { guessChannels } from './choices.ts'
import { client, type ScanProps } from './client.ts'
import { FoldedSettings } from './FoldedSettings.tsx'
import { ModelReport } from './ModelReport.tsx'
import { SeriesSelect } from './Selects.tsx'
import { showResult } from './show-result.ts'
import { TrainingDialog } from './TrainingDialog.tsx'

export function FromModel({
  model,
  onModel,
  ...props
}: ScanProps & { model?: Model; onModel(id: string | null): void }): ReactElement {
  const [dialog, setDialog] = useState<'training' | 'report'>()
  const training = useJob({ title: LESION_JOBS.train })
  const close = (): void => setDialog(undefined)
  return (
    <Stack gap="xs">
      <ModelPicker
        workflow="lesion"
        placeholder="None yet: train or import one"
        value={model?.id ?? null}
        onChange={onModel}
      />
      <Group gap="xs" grow>
        <Button variant={model ? 'default' : 'filled'} px={4} onClick={() => setDialog('training')}>
          Train a model…
        </Button>
        {model && (
          <Button variant="default" px={4} onClick={() => setDialog('report')}>
            About this model
          </Button>
        )}
      </Group>
      {dialog !== 'training' && <JobProgress job={training.state} />}
      {model && <Applying key={model.id} model={model} {...props} />}
      <Modal title="Train a lesion model" size="60rem" opened={dialog === 'training'} onClose={close}>
        <TrainingDialog series={props.series} job={training} onTrained={onModel} onClose={close} />
      </Modal>
      <Modal title={model?.name} size="44rem" opened={dialog === 'report'} onClose={close}>
        {model && <ModelReport summary={model.summary as ModelSummary} />}
      </Modal>
    </Stack>
  )
}

function Applying({ model, series, options, scanFields, blocked }: ScanProps & { model: Model }): ReactElement {
  const names = (model.summary as ModelSummary).channels.map(({ name }) => name)
  const study = useStudySeries(series.studyId).data ?? [series]
  const [picked, setPicked] = useState<Record<string, string | undefined>>({})
  const [parameters, setParameters] = useState<Partial<LesionParameters>>({})
  const job = useJob({ title: LESION_JOBS.segment, seriesId: series.id })

  const guesses = guessChannels(names, series, study)
  const ids = names.map((name, index) => picked[name] ?? guesses[index])
  const complete = ids.every(Boolean)
  const ready = !blocked && complete && ids.includes(series.id) && lesionParameters.safeParse(parameters).success

  async function run(): Promise<void> {
    const channels = names.map((name, index) => ({ name, seriesId: ids[index]! }))
    channels.sort((a, b) => Number(b.seriesId === series.id) - Number(a.seriesId === series.id))
    const result = await job.start(
      client.segment.$post({ json: { ...options, channels, modelId: model.id, parameters } }),
    )
    if (result) showResult(result)
  }

  return (
    <>
      {names.map((name, index) => (
        <SeriesSelect
          key={name}
          label={`Channel ${name}`}
          choices={study}
          value={ids[index]}
          onChange={(id) => setPicked({ ...picked, [name]: id })}
        />
      ))}
      {complete && !ids.includes(series.id) && (
        <Text size="xs" c="yellow.4">
          The result is drawn on the open series, so open one of these channels first.
        </Text>
      )}
      {scanFields}
      <FoldedSettings>
        <ParameterForm
          schema={lesionParameters}
          inPixels={lengthUnit(series) === 'px'}
          values={parameters}
          onChange={setParameters}
        />
      </FoldedSettings>
      <Button disabled={!ready || job.busy} onClick={run}>
        Find lesions
      </Button>
      <JobProgress job={job.state} />
    </>
  )
}
