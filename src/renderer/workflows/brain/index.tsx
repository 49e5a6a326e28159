import { Accordion, Button, Stack } from '@mantine/core'
import { IconBrain } from '@tabler/icons-react'
import { useState, type ReactElement } from 'react'
import {
  BRAIN_JOB_TITLE,
  BRAIN_MAPS,
  brainParametersSchema,
  type BrainParameters,
} from '../../../core/brain/parameters.ts'
import type { BrainDetails } from '../../../core/brain/report.ts'
import { useJob } from '../../api/jobs.ts'
import { JobProgress } from '../../controls/JobProgress.tsx'
import {
  editsSaved,
  openComparison,
  selectSegmentation,
  useActiveSegmentation,
  useOpenSeries,
  type Workflow,
} from '../../workspace/panel.ts'
import { useGapConsent } from '../../workspace/use-gap-consent.tsx'
import { brainClient } from './client.ts'
import { Inputs, type BrainInputs } from './Inputs.tsx'
import { ConvergencePlot } from './plots.tsx'
import { Result } from './Result.tsx'
import { Settings, type BrainSettings } from './Settings.tsx'

const USUAL_MAPS = ['probabilities', 'bias'] as const

function BrainPanel(): ReactElement {
  const { id: seriesId } = useOpenSeries()
  const active = useActiveSegmentation()
  const job = useJob({ title: BRAIN_JOB_TITLE, seriesId })
  const [inputs, setInputs] = useState<BrainInputs>({ channelIds: [] })
  const [settings, setSettings] = useState<BrainSettings>({ parameters: {}, allMaps: false })
  const gaps = useGapConsent({ channels: true })
  const parameters = brainParametersSchema.safeParse(settings.parameters).data
  const ready = !job.busy && parameters !== undefined && !gaps.blocked

  async function run(runs: BrainParameters[]): Promise<void> {
    const json = {
      seriesId,
      ...inputs,
      modelId: settings.modelId,
      acceptGaps: gaps.acceptGaps,
      runs,
      maps: [...(settings.allMaps ? BRAIN_MAPS : USUAL_MAPS)],
    }
    const [first, second] = (await job.start(editsSaved().then(() => brainClient.segment.$post({ json })))) ?? []
    if (second) openComparison(first.id, second.id)
    else if (first) selectSegmentation(first.id)
  }

  const objective = job.state?.progress.objective
  return (
    <Stack gap="sm">
      <Inputs value={inputs} onChange={setInputs} />
      {gaps.field}
      <Button disabled={!ready} onClick={() => run([parameters!])}>
        Segment brain
      </Button>
      <JobProgress job={job.state} />
      {objective && <ConvergencePlot title="Convergence" values={objective} />}
      {!job.state && active?.run?.workflow === 'brain' && (
        <Result
          result={active}
          details={active.run.details as BrainDetails}
          onMask={(maskId) => setInputs({ ...inputs, maskId })}
        />
      )}
      <Accordion>
        <Accordion.Item value="settings">
          <Accordion.Control>Method and parameters</Accordion.Control>
          <Accordion.Panel>
            <Settings
              value={settings}
              onChange={setSettings}
              ready={ready}
              onCompare={() =>
                run([{ ...parameters!, [parameters!.method === 'hmrf26' ? 'weight' : 'beta']: 0 }, parameters!])
              }
            />
          </Accordion.Panel>
        </Accordion.Item>
      </Accordion>
    </Stack>
  )
}

export default { title: 'Brain', icon: IconBrain, Panel: BrainPanel } satisfies Workflow
