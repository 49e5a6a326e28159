import { Text } from '@mantine/core'
import type { ReactElement, ReactNode } from 'react'

export function FoldedSettings({ children }: { children: ReactNode }): ReactElement {
  return (
    <details>
      <Text component="summary" size="xs" c="dimmed" style={{ cursor: 'pointer' }}>
        Settings
      </Text>
      {children}
    </details>
  )
}
