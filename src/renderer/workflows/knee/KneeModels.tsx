import { Button, Modal, Stack } from '@mantine/core'
import { useState, type ReactElement } from 'react'
import { ModelPicker } from '../../controls/ModelPicker.tsx'
import { Training } from './Training.tsx'
import type { Knee } from './use-knee.ts'

export function KneeModels({ knee: { modelId, setModelId } }: { knee: Knee }): ReactElement {
  const [training, setTraining] = useState(false)
  return (
    <Stack gap="xs">
      <ModelPicker workflow="knee" placeholder="Built-in model" value={modelId} onChange={setModelId} />
      <Button variant="default" onClick={() => setTraining(true)}>
        Train a model…
      </Button>
      <Modal opened={training} onClose={() => setTraining(false)} title="Train a knee model" size="lg">
        <Training onTrained={setModelId} onClose={() => setTraining(false)} />
      </Modal>
    </Stack>
  )
}
