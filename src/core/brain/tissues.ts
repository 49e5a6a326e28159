import { BRAIN_LABELS } from '../volume/label-tables.ts'
import type { Label } from '../volume/labels.ts'

/** The classes' numbers in every solver. A label is one more. */
export const [CSF, GREY, WHITE, SCALP] = [0, 1, 2, 3]

export type Contrast = 't1' | 't2' | 'pd' | 'flair'

export const WHOLE_HEAD_LABELS: Label[] = [
  { value: 1, name: 'Fluid, air and bone', colour: BRAIN_LABELS[CSF].colour },
  BRAIN_LABELS[GREY],
  BRAIN_LABELS[WHITE],
  { value: 4, name: 'Skin and scalp', colour: '#b583c9' },
]
