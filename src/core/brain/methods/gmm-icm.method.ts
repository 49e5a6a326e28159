import { potts } from '../../em/fit.ts'
import { simultaneousModes } from '../../em/label-updates.ts'
import { betaOf, emMethod } from './em-family.ts'

/** A Gaussian mixture with no bias field, whose log posterior no update of the labels lowers. */
export default emMethod((parameters) => ({
  update: simultaneousModes,
  interaction: potts(3, betaOf(parameters)),
  bias: undefined,
}))
