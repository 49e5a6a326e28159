import { CloseButton, Spoiler } from '@mantine/core'
import { IconAlertTriangle } from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import type { Series } from '../api/library.ts'
import { useWorkspace } from './store.ts'
import classes from './workspace.module.css'

export function Warnings({ messages, children }: { messages: readonly string[]; children?: ReactNode }): ReactNode {
  if (messages.length === 0) return null
  return (
    <div className={classes.warnings} role="note">
      <IconAlertTriangle size={15} aria-label="Warning" role="img" />
      <Spoiler flex={1} maxHeight={72} showLabel="Show all" hideLabel="Show less" fz="xs">
        {messages.map((message) => (
          <div key={message}>{message}</div>
        ))}
      </Spoiler>
      {children}
    </div>
  )
}

export const warningsOf = ({ gaps, warnings }: Series): string[] => [...new Set([...gaps, ...warnings])]

/** What the reader said of the series. An unknown orientation also stays in the status bar. */
export function SeriesWarnings(): ReactNode {
  const series = useWorkspace((state) => state.series)
  const [dismissed, setDismissed] = useState(false)
  return (
    <Warnings messages={dismissed ? [] : warningsOf(series)}>
      <CloseButton size="xs" aria-label="Dismiss the warnings" onClick={() => setDismissed(true)} />
    </Warnings>
  )
}
