import { Button, Select, Stack, Switch } from '@mantine/core'
import type { ReactElement } from 'react'
import { BRAIN_METHODS, METHODS } from '../../../core/brain/methods/list.ts'
import { brainParametersSchema, type BrainParameters } from '../../../core/brain/parameters.ts'
import { ModelPicker } from '../../controls/ModelPicker.tsx'
import { ParameterForm } from '../../controls/ParameterForm.tsx'
import { lengthUnit, useOpenSeries } from '../../workspace/panel.ts'

export interface BrainSettings {
  parameters: Partial<BrainParameters>
  allMaps: boolean
  modelId?: string
}

interface Props {
  value: BrainSettings
  onChange(value: BrainSettings): void
  ready: boolean
  /** Runs with and without smoothing. */
  onCompare(): void
}

export function Settings({ value, onChange, ready, onCompare }: Props): ReactElement {
  const { method = BRAIN_METHODS[0] } = value.parameters
  const keys = METHODS[method].parameters.filter((key) => key !== 'method')
  const inPixels = lengthUnit(useOpenSeries()) === 'px'
  return (
    <Stack gap="xs">
      <Select
        label="Method"
        allowDeselect={false}
        data={BRAIN_METHODS.map((name) => ({ value: name, label: METHODS[name].title }))}
        value={method}
        onChange={(name) => onChange({ ...value, parameters: { method: name as typeof method } })}
      />
      {(keys.includes('beta') || keys.includes('weight')) && (
        <Button variant="default" disabled={!ready} onClick={onCompare}>
          Compare with no smoothing
        </Button>
      )}
      <Switch
        label="Keep every map"
        description="Also the corrected image, the residual and the prior, as layers"
        checked={value.allMaps}
        onChange={(event) => onChange({ ...value, allMaps: event.currentTarget.checked })}
      />
      <ParameterForm
        key={method}
        schema={brainParametersSchema}
        only={keys}
        inPixels={inPixels}
        values={value.parameters}
        onChange={(parameters) => onChange({ ...value, parameters })}
      />
      <ModelPicker
        workflow="brain"
        placeholder="Built-in model"
        value={value.modelId ?? null}
        onChange={(modelId) => onChange({ ...value, modelId: modelId ?? undefined })}
      />
    </Stack>
  )
}
