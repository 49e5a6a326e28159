import { Checkbox, Group, Slider } from '@mantine/core'
import type { ReactNode } from 'react'
import { prefer, usePreferences } from '../store.ts'

export function Preference({
  name,
  label,
}: {
  name: 'fill' | 'outline' | 'smooth' | 'crosshairs'
  label: string
}): ReactNode {
  const checked = usePreferences((state) => state[name])
  return <Checkbox size="xs" label={label} checked={checked} onChange={() => prefer({ [name]: !checked })} />
}

export function Opacity({ name, label }: { name: 'opacity' | 'heatOpacity'; label: string }): ReactNode {
  const value = usePreferences((state) => state[name])
  return (
    <Slider
      flex={1}
      miw="3rem"
      size="xs"
      thumbLabel={label}
      label={(percent) => `${label} ${percent}%`}
      min={5}
      step={5}
      value={Math.round(100 * value)}
      onChange={(percent) => prefer({ [name]: percent / 100 })}
    />
  )
}

export function LabelDisplay(): ReactNode {
  return (
    <Group gap="sm" wrap="nowrap" h="1.7rem">
      <Preference name="outline" label="Outline" />
      <Preference name="fill" label="Fill" />
      <Opacity name="opacity" label="Opacity" />
    </Group>
  )
}
