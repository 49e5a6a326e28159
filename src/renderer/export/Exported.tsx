import { Alert, Button, Group, Stack, Text } from '@mantine/core'
import { IconCircleCheck } from '@tabler/icons-react'
import type { ReactElement } from 'react'
import { Warnings } from '../controls/Warnings.tsx'
import { Message } from '../shell/Message.tsx'

export interface Written {
  path: string
  notes: string[]
  warnings: string[]
}

export function Exported({
  path,
  notes,
  warnings,
  onAnother,
  onClose,
}: Written & { onAnother(): void; onClose(): void }): ReactElement {
  return (
    <Stack gap="xs">
      <Alert color="teal" role="status" title="Exported" icon={<IconCircleCheck size={18} />}>
        <Text size="sm" style={{ overflowWrap: 'anywhere' }}>
          <Message text={path} />
        </Text>
      </Alert>
      <Stack gap={2}>
        {notes.map((note) => (
          <Text key={note} size="xs">
            {note}
          </Text>
        ))}
      </Stack>
      <Warnings warnings={warnings} />
      <Group justify="flex-end" gap="xs">
        <Button variant="default" onClick={onAnother}>
          Export another format
        </Button>
        <Button autoFocus onClick={onClose}>
          Done
        </Button>
      </Group>
    </Stack>
  )
}
