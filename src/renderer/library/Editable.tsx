import { Text, Textarea, TextInput } from '@mantine/core'
import { useDebouncedCallback } from '@mantine/hooks'
import type { ReactElement } from 'react'
import { reporting } from '../shell/notify.ts'
import { useIdentityHidden } from '../shell/privacy.ts'
import styles from './library.module.css'

interface Props {
  label: string
  value: string
  save(value: string): Promise<unknown>
}

const SAVE_AFTER_MS = 500

/** A name that looks like a heading until it is clicked. Enter or leaving saves it, and Escape takes it back. */
export function NameField({ label, value, save, readOnly }: Props & { readOnly?: boolean }): ReactElement {
  return (
    <TextInput
      key={value}
      aria-label={label}
      title={readOnly ? undefined : 'Click to rename'}
      variant="unstyled"
      size="sm"
      flex={1}
      maxLength={200}
      readOnly={readOnly}
      defaultValue={value}
      className={styles.name}
      onKeyDown={({ key, currentTarget }) => {
        if (key === 'Escape') currentTarget.value = value
        if (key === 'Escape' || key === 'Enter') currentTarget.blur()
      }}
      onBlur={({ currentTarget }) => {
        const typed = currentTarget.value.trim()
        if (!typed) currentTarget.value = value
        else if (typed !== value) void reporting('The name was not saved', save(typed))
      }}
    />
  )
}

/** Saves itself while the user types. */
export function NotesField({ label, value, save }: Props): ReactElement | null {
  const hidden = useIdentityHidden()
  const saveSoon = useDebouncedCallback((text: string) => reporting('The notes were not saved', save(text)), {
    delay: SAVE_AFTER_MS,
    flushOnUnmount: true,
  })
  if (hidden) {
    return value ? (
      <Text size="xs" c="dimmed">
        Notes are hidden with the patient's identity.
      </Text>
    ) : null
  }
  return (
    <Textarea
      aria-label={label}
      placeholder="Notes"
      defaultValue={value}
      styles={{ input: { fieldSizing: 'content', maxHeight: '12rem' } }}
      onChange={(event) => saveSoon(event.currentTarget.value)}
      onBlur={() => saveSoon.flush()}
    />
  )
}
