import type { Compute } from '../compute/compute.ts'
import type { SurveyedMap } from './alignment.ts'

export function meanThicknessesMm(_compute: Compute, _map: SurveyedMap): Map<number, number> {
  return new Map()
}
