import { NumberInput, type NumberInputProps } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import { formatValue } from '../shell/units.ts'

interface Props extends Omit<NumberInputProps, 'value' | 'onChange'> {
  value: number
  onChange(value: number): void
}

/** Passes on only numbers within its limits, and leaves what is half typed alone. Enter gives the keys back. */
export function NumberField({ value, onChange, min = -Infinity, max = Infinity, ...input }: Props): ReactNode {
  const [typed, setTyped] = useState<string | number>()
  return (
    <NumberInput
      size="xs"
      hideControls
      value={typed ?? (Number.isFinite(value) ? Number(formatValue(value)) : '')}
      onValueChange={({ floatValue, value: text }, { event }) => {
        if (!event) return
        setTyped(text)
        if (floatValue !== undefined && floatValue >= min && floatValue <= max) onChange(floatValue)
      }}
      onBlur={() => setTyped(undefined)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
      {...input}
    />
  )
}
