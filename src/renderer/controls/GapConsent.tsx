import { Checkbox } from '@mantine/core'
import type { ReactElement } from 'react'

/** Lets a workflow run across a scan's missing slices. */
export function GapConsent({ value, onChange }: { value: boolean; onChange(value: boolean): void }): ReactElement {
  return <Checkbox label="Segment although slices are missing" checked={value} onChange={() => onChange(!value)} />
}
