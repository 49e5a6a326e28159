import { notifications } from '@mantine/notifications'
import { createElement } from 'react'
import { Message } from '../../shell/Message.tsx'
import { useUnsaved } from './label-document.ts'

const ID = 'unsaved-edits'

// Not tied to a component: a save may still fail after the user has gone back to the library.
useUnsaved.subscribe(({ documents }) => {
  const failure = documents.find((document) => document.failure)?.failure
  if (!failure) return notifications.hide(ID)
  notifications.show({
    id: ID,
    color: 'red',
    title: 'Your latest edits are not saved',
    message: createElement(Message, {
      text: `${failure.replace(/\.$/, '')}.\nLamina keeps them and goes on trying: leave this window open.`,
    }),
    autoClose: false,
    withCloseButton: false,
  })
})

addEventListener('beforeunload', (event) => {
  if (useUnsaved.getState().documents.length > 0) event.preventDefault()
})
