import { potts } from '../../em/fit.ts'
import { iteratedConditionalModes } from '../../em/label-updates.ts'
import { emMethod } from './em-family.ts'

/** The beta at a weight of 1. 26 neighbours weigh about three times as much as 6 do. */
const BETA_PER_WEIGHT = 0.4

/** Cuadra: the whole cube of neighbours acts through its labels. */
export default emMethod(({ weight }) => ({
  update: iteratedConditionalModes,
  neighbourhood: 26,
  interaction: potts(3, BETA_PER_WEIGHT * weight),
}))
