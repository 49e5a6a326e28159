// Concepts from DICOM PS3.16: context groups 7150 (categories), 7151 (types) and 244 (laterality).
import type { Label, LabelInfo } from './labels.ts'

export type Code = NonNullable<Label['anatomy']>

export const snomed = (value: string, meaning: string): Code => ({ scheme: 'SCT', value, meaning })

/** Also stands for a structure of which nothing is known. */
export const TISSUE = snomed('85756007', 'Tissue')
export const CARTILAGE = snomed('309312004', 'Cartilage')
export const KNEE = snomed('72696002', 'Knee')
export const LESION = snomed('52988006', 'Lesion')
export const SIDE_CODES: Record<NonNullable<LabelInfo['side']>, Code> = {
  left: snomed('7771000', 'Left'),
  right: snomed('24028007', 'Right'),
}

const ANATOMICAL = snomed('91723000', 'Anatomical Structure')
const ABNORMAL = snomed('49755003', 'Morphologically Abnormal Structure')
const ABNORMAL_TYPES = [
  LESION,
  snomed('108369006', 'Neoplasm'),
  snomed('4147007', 'Mass'),
  snomed('79654002', 'Edema'),
  snomed('6574001', 'Necrosis'),
]

export function codesOf({ anatomy: type = TISSUE }: Label): { category: Code; type: Code } {
  const isOneOf = (codes: Code[]): boolean => codes.some(({ value }) => value === type.value)
  return { category: isOneOf([TISSUE, CARTILAGE]) ? TISSUE : isOneOf(ABNORMAL_TYPES) ? ABNORMAL : ANATOMICAL, type }
}
