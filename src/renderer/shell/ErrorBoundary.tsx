import { Button, Center, Stack, Text, Title } from '@mantine/core'
import { Component, type ReactNode } from 'react'
import { Message } from './Message.tsx'

/** Keeps a fault in one screen from blanking the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {}

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error }
  }

  override render(): ReactNode {
    const { error } = this.state
    if (error === undefined) return this.props.children
    return (
      <Center flex={1}>
        <Stack align="center" gap="xs" maw="32rem" ta="center" role="alert">
          <Title order={2} fz="lg">
            This screen could not be shown
          </Title>
          <Text size="sm" c="dimmed">
            <Message text={error instanceof Error ? error.message : String(error)} />
          </Text>
          <Button onClick={() => this.setState({ error: undefined })}>Try again</Button>
        </Stack>
      </Center>
    )
  }
}
