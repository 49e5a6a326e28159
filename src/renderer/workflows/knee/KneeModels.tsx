import { Button, Modal, Stack } from '@mantine/core'
import { useState, type ReactElement } from 'react'
import { changing, json } from '../../api/client.ts'
import { ModelPicker } from '../../controls/ModelPicker.tsx'
import { kneeClient } from './client.ts'
import { Training } from './Training.tsx'
import type { Knee } from './use-knee.ts'

export function KneeModels({ knee: { modelId, setModelId } }: { knee: Knee }): ReactElement {
  const [training, setTraining] = useState(false)
  return (
    <Stack gap="xs">
      <ModelPicker
        workflow="knee"
        placeholder="Built-in model"
        value={modelId}
        onChange={setModelId}
        importModel={(path) => changing(json(kneeClient.models.$post({ json: { path } })))}
      />
      <Button variant="default" onClick={() => setTraining(true)}>
        Train a model…
      </Button>
      <Modal opened={training} onClose={() => setTraining(false)} title="Train a knee model" size="lg">
        <Training onTrained={setModelId} onClose={() => setTraining(false)} />
      </Modal>
    </Stack>
  )
}
