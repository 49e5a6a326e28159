import { notifications } from '@mantine/notifications'
import { createElement } from 'react'
import { Message } from './Message.tsx'

/** Stays until it is dismissed. */
export function showError(title: string, error: unknown): void {
  const message = error instanceof Error ? error.message : String(error)
  notifications.show({
    id: title + message,
    title,
    message: createElement(Message, { text: message }),
    color: 'red',
    autoClose: false,
    style: { overflowWrap: 'anywhere' },
  })
}

export function showDone(title: string, message = ''): void {
  notifications.show({
    title,
    message: message && createElement(Message, { text: message }),
    color: 'teal',
    role: 'status',
    autoClose: 6000,
    style: { overflowWrap: 'anywhere' },
  })
}

/** Shows why an action failed, and then resolves to undefined. */
export function reporting<Result>(title: string, action: Promise<Result>): Promise<Result | undefined> {
  return action.catch((error) => void showError(title, error))
}
