import type { BoneModel } from '../model.ts'
import { FEMUR, PATELLA, TIBIA } from '../anatomy.ts'

export const COMPARTMENTS = [
  { name: 'Medial femur', bone: FEMUR },
  { name: 'Lateral femur', bone: FEMUR },
  { name: 'Trochlea', bone: FEMUR },
  { name: 'Medial tibia', bone: TIBIA },
  { name: 'Lateral tibia', bone: TIBIA },
  { name: 'Patella', bone: PATELLA },
] as const

/**
 * Each vertex's place in `COMPARTMENTS`. The trochlea is what lies in front of the apex of the intercondylar notch,
 * and a sagittal plane through that apex parts medial from lateral. The model is a right knee, so medial is +x.
 */
export function compartmentsOf(bones: readonly BoneModel[]): Uint8Array[] {
  const [notchX, notchY] = notchApex(bones[FEMUR])
  return bones.map(({ mean, shaftEnd }, bone) =>
    shaftEnd.map((_, v) => {
      const lateral = Number(mean[3 * v] < notchX)
      if (bone === FEMUR) return mean[3 * v + 1] < notchY ? 2 : lateral
      return bone === TIBIA ? 3 + lateral : 5
    }),
  )
}

/** Near the midline, the sagittal strip whose cartilage ends furthest forward, and where it does. */
function notchApex({ mean, cartilageFrequency }: BoneModel): [number, number] {
  const nearMidline = [...cartilageFrequency.keys()].filter(
    (v) => cartilageFrequency[v] > 0.5 && Math.abs(mean[3 * v]) < 10,
  )
  let apex: [number, number] = [0, Infinity]
  for (let x = -8; x <= 8; x++) {
    const rearmost = Math.max(...nearMidline.filter((v) => Math.abs(mean[3 * v] - x) < 2).map((v) => mean[3 * v + 1]))
    if (rearmost > -Infinity && rearmost < apex[1]) apex = [x, rearmost]
  }
  return apex
}
