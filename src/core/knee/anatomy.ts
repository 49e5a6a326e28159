/**
 * The primary structures, in the order of every per-bone list, each with its label and that of its cartilage.
 * No cartilage lies further above or below the joint space than `jointReachMm`.
 */
export const BONES = [
  { name: 'femur', label: 1, cartilage: 2, jointReachMm: 52 },
  { name: 'tibia', label: 3, cartilage: 4, jointReachMm: 16 },
  { name: 'patella', label: 5, cartilage: 6, jointReachMm: Infinity },
] as const

export const [FEMUR, TIBIA, PATELLA] = [0, 1, 2]

export type Side = 'left' | 'right'

export const SIDES: readonly Side[] = ['right', 'left']
