import { Alert, Stack, Text } from '@mantine/core'
import { IconAlertTriangle } from '@tabler/icons-react'
import type { ReactElement } from 'react'
import { Message } from '../shell/Message.tsx'

/** Shows nothing without any. */
export function Warnings({ warnings }: { warnings: readonly string[] }): ReactElement | null {
  if (warnings.length === 0) return null
  return (
    <Alert color="yellow" p="xs" role="note" icon={<IconAlertTriangle size={16} />} style={{ flex: 'none' }}>
      <Stack gap={4}>
        {[...new Set(warnings)].map((warning) => (
          <Text key={warning} size="xs" style={{ overflowWrap: 'anywhere' }}>
            <Message text={warning} />
          </Text>
        ))}
      </Stack>
    </Alert>
  )
}
