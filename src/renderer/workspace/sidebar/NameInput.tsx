import { TextInput } from '@mantine/core'
import type { ReactNode } from 'react'

interface Props {
  name: string
  label: string
  /** Given the new name, or nothing if it is to stay. */
  onDone(name?: string): void
}

export function NameInput({ name, label, onDone }: Props): ReactNode {
  return (
    <TextInput
      size="xs"
      flex={1}
      autoFocus
      aria-label={label}
      defaultValue={name}
      maxLength={200}
      onFocus={({ target }) => target.select()}
      onBlur={({ target }) => onDone([name, ''].includes(target.value.trim()) ? undefined : target.value.trim())}
      onKeyDown={({ key, currentTarget }) => {
        if (key === 'Escape') currentTarget.value = name
        if (key === 'Escape' || key === 'Enter') currentTarget.blur()
      }}
    />
  )
}
