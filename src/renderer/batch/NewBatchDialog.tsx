import { Button, Collapse, Group, Modal, NumberInput, SegmentedControl, Select, Stack, TextInput } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { useState, type ReactElement } from 'react'
import type { z } from 'zod'
import { brainParametersSchema } from '../../core/brain/parameters.ts'
import { kneeParameters } from '../../core/knee/parameters.ts'
import { lesionParameters } from '../../core/lesion/parameters.ts'
import { changing, json } from '../api/client.ts'
import { useModels, type Model } from '../api/models.ts'
import { GapConsent } from '../controls/GapConsent.tsx'
import { ParameterForm } from '../controls/ParameterForm.tsx'
import { usePickRequest } from '../controls/path-picker.ts'
import { PathField } from '../controls/PathField.tsx'
import { reporting } from '../shell/notify.ts'
import { client } from './api.ts'

export const WORKFLOWS: Record<Model['workflow'], { title: string; schema: z.ZodObject; needsModel?: boolean }> = {
  brain: { title: 'Brain tissue', schema: brainParametersSchema },
  knee: { title: 'Knee', schema: kneeParameters },
  lesion: { title: 'Lesion', schema: lesionParameters, needsModel: true },
}

interface Method {
  workflow: Model['workflow']
  modelId?: string
  parameters: Record<string, unknown>
}

export function NewBatchDialog({ onClose }: { onClose(startedId?: string): void }): ReactElement {
  const picking = usePickRequest((state) => state.asking !== undefined)
  const [method, setMethod] = useState<Method>({ workflow: 'brain', parameters: {} })
  const [input, setInput] = useState('')
  const [references, setReferences] = useState('')
  const [limitMinutes, setLimitMinutes] = useState<number>()
  const [out, setOut] = useState('')
  const [channelList, setChannelList] = useState('')
  const [acceptGaps, setAcceptGaps] = useState(false)
  const [advanced, { toggle }] = useDisclosure()
  const { schema, needsModel } = WORKFLOWS[method.workflow]
  const { data: models = [] } = useModels(method.workflow)
  const ready = input && out && (method.modelId || !needsModel) && schema.safeParse(method.parameters).success

  async function start(): Promise<void> {
    const channels = channelList.toLowerCase().match(/[^\s,]+/g) ?? undefined
    const cohort = { ...method, input, references: references || undefined, out, channels, acceptGaps, limitMinutes }
    const { id } = await changing(json(client.index.$post({ json: cohort })))
    onClose(id)
  }

  return (
    <Modal
      opened
      onClose={() => onClose()}
      title="New batch"
      size="36rem"
      closeOnEscape={!picking}
      trapFocus={!picking}
    >
      <Stack gap="xs">
        <SegmentedControl
          aria-label="Workflow"
          data={Object.entries(WORKFLOWS).map(([value, { title }]) => ({ value, label: title }))}
          value={method.workflow}
          onChange={(workflow) => setMethod({ workflow: workflow as Method['workflow'], parameters: {} })}
        />
        <PathField
          label="Subjects"
          description="A folder of subjects, a BIDS tree or a CSV list. A subject's file named labels is compared with its result."
          kinds={['folder', 'file']}
          value={input}
          onChange={setInput}
        />
        <PathField
          label="References"
          description="Only for BIDS: the derivative whose _dseg files to compare with"
          kinds={['folder']}
          value={references}
          onChange={setReferences}
        />
        <PathField
          label="Results"
          description="A new or empty folder, or that of a run to resume"
          kinds={['folder']}
          value={out}
          onChange={setOut}
        />
        <Select
          label="Model"
          placeholder={needsModel ? 'Train or import one from an open scan' : 'Built in'}
          required={needsModel}
          data={models.map(({ id, name }) => ({ value: id, label: name }))}
          value={method.modelId ?? null}
          onChange={(id) => setMethod({ ...method, modelId: id ?? undefined })}
        />
        <TextInput
          label="Channels"
          description="Which images to use, where a subject has several"
          placeholder="Such as flair, t1"
          value={channelList}
          onChange={(event) => setChannelList(event.currentTarget.value)}
        />
        <GapConsent value={acceptGaps} onChange={setAcceptGaps} />
        <Collapse expanded={advanced}>
          <NumberInput
            label="Time limit (minutes)"
            description="A subject that takes longer is given up"
            placeholder="An hour"
            hideControls
            allowNegative={false}
            mb="xs"
            onValueChange={({ floatValue }) => setLimitMinutes(floatValue || undefined)}
          />
          <ParameterForm
            key={method.workflow}
            schema={schema}
            values={method.parameters}
            onChange={(parameters) => setMethod({ ...method, parameters })}
          />
        </Collapse>
        <Group gap="xs" mt="xs">
          <Button variant="subtle" color="gray" mr="auto" aria-expanded={advanced} onClick={toggle}>
            {advanced ? 'Hide parameters' : 'Parameters…'}
          </Button>
          <Button variant="default" onClick={() => onClose()}>
            Cancel
          </Button>
          <Button disabled={!ready} onClick={() => reporting('The batch was not started', start())}>
            Start
          </Button>
        </Group>
      </Stack>
    </Modal>
  )
}
