import type { Label } from './labels.ts'

function coded(value: number, name: string, colour: string, snomed: string, meaning: string): Label {
  return { value, name, colour, anatomy: { scheme: 'SCT', value: snomed, meaning } }
}

export const BRAIN_LABELS: Label[] = [
  coded(1, 'CSF', '#4a9df0', '65216001', 'Cerebrospinal fluid'),
  coded(2, 'Grey matter', '#e0784a', '389081007', 'Gray matter'),
  coded(3, 'White matter', '#f2e6a7', '389080008', 'White matter'),
]

export const KNEE_LABELS: Label[] = [
  coded(1, 'Femur', '#f1d691', '71341001', 'Femur'),
  coded(2, 'Femoral cartilage', '#3fc6d0', '309312004', 'Cartilage'),
  coded(3, 'Tibia', '#e0966a', '12611008', 'Tibia'),
  coded(4, 'Tibial cartilage', '#62d26f', '309312004', 'Cartilage'),
  coded(5, 'Patella', '#c8a2e8', '64234005', 'Patella'),
  coded(6, 'Patellar cartilage', '#f0609a', '309312004', 'Cartilage'),
]
