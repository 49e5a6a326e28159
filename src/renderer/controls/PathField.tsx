import { Button, Group, TextInput } from '@mantine/core'
import type { ReactElement } from 'react'
import type { PickRequest } from '../../service/host.ts'
import { reporting } from '../shell/notify.ts'
import { useIdentityHidden } from '../shell/privacy.ts'
import { pickPath } from './path-picker.ts'

interface Props {
  label: string
  description?: string
  /** A button for each kind of thing that may be picked. */
  kinds: PickRequest['kind'][]
  value: string
  onChange(path: string): void
}

export function PathField({ label, description, kinds, value, onChange }: Props): ReactElement {
  const hidden = useIdentityHidden()
  async function browse(kind: PickRequest['kind']): Promise<void> {
    onChange((await reporting('Nothing could be chosen', pickPath(label, kind))) ?? value)
  }
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      <TextInput
        {...{ label, description, value }}
        flex={1}
        data-concealed={hidden || undefined}
        onChange={(event) => onChange(event.currentTarget.value)}
      />
      {kinds.map((kind) => (
        <Button key={kind} variant="default" onClick={() => browse(kind)}>
          {kinds.length === 1 ? 'Browse…' : kind === 'file' ? 'File…' : 'Folder…'}
        </Button>
      ))}
    </Group>
  )
}
