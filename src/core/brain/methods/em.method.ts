import { emMethod } from './em-family.ts'

/** Wells: a Gaussian mixture and a bias field, with no say for the neighbours. */
export default emMethod(() => ({ estimateWeights: true }))
