import { Box, CloseButton } from '@mantine/core'
import { useState, type ReactNode } from 'react'
import type { Series } from '../api/library.ts'
import { Warnings } from '../controls/Warnings.tsx'
import { useWorkspace } from './store.ts'

export const warningsOf = ({ gaps, warnings }: Series): string[] => [...gaps, ...warnings]

/** What the reader said of the series. An unknown orientation also stays in the status bar. */
export function SeriesWarnings(): ReactNode {
  const warnings = warningsOf(useWorkspace((state) => state.series))
  const [dismissed, setDismissed] = useState(false)
  if (dismissed || warnings.length === 0) return null
  return (
    <Box pos="relative" flex="none" mah="7rem" style={{ overflowY: 'auto' }}>
      <Warnings warnings={warnings} />
      <CloseButton
        pos="absolute"
        top="0.4rem"
        right="0.4rem"
        aria-label="Dismiss the warnings"
        onClick={() => setDismissed(true)}
      />
    </Box>
  )
}
