import { potts } from '../../em/fit.ts'
import { iteratedConditionalModes } from '../../em/label-updates.ts'
import { betaOf, emMethod } from './em-family.ts'

/** Zhang: six neighbours act through their labels. */
export default emMethod((parameters) => ({
  update: iteratedConditionalModes,
  interaction: potts(3, betaOf(parameters)),
}))
