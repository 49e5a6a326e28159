import { CARTILAGE, snomed, type Code } from './anatomy-codes.ts'
import type { Label } from './labels.ts'

function coded(value: number, name: string, colour: string, anatomy: Code): Label {
  return { value, name, colour, anatomy }
}

export const BRAIN_LABELS: Label[] = [
  coded(1, 'CSF', '#4a9df0', snomed('65216001', 'Cerebrospinal Fluid')),
  coded(2, 'Grey matter', '#e0784a', snomed('389081007', 'Gray Matter')),
  coded(3, 'White matter', '#f2e6a7', snomed('389080008', 'White Matter')),
]

export const KNEE_LABELS: Label[] = [
  coded(1, 'Femur', '#f1d691', snomed('71341001', 'Femur')),
  coded(2, 'Femoral cartilage', '#3fc6d0', CARTILAGE),
  coded(3, 'Tibia', '#e0966a', snomed('12611008', 'Tibia')),
  coded(4, 'Tibial cartilage', '#62d26f', CARTILAGE),
  coded(5, 'Patella', '#c8a2e8', snomed('64234005', 'Patella')),
  coded(6, 'Patellar cartilage', '#f0609a', CARTILAGE),
]

/** Whether the labels name parts of a knee joint: a femur alone may belong to a hip. */
export function isKnee(labels: readonly Label[]): boolean {
  const names = new Set(labels.map(({ name }) => name.toLowerCase()))
  const known = KNEE_LABELS.filter(({ name }) => names.has(name.toLowerCase()))
  return known.length > 1 || known.some(({ name }) => name !== 'Femur' && name !== 'Tibia')
}
