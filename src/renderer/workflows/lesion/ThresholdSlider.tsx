import { Input, Slider } from '@mantine/core'
import type { ReactElement } from 'react'

export function ThresholdSlider({ value, onChange }: { value: number; onChange(value: number): void }): ReactElement {
  return (
    <div>
      <Input.Label size="xs" component="div">
        Threshold: {value.toFixed(2)}
      </Input.Label>
      <Slider
        size="sm"
        thumbLabel="Threshold"
        label={null}
        min={0.05}
        max={0.95}
        step={0.01}
        {...{ value, onChange }}
      />
    </div>
  )
}
