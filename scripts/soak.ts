// npm run soak -- [ROUNDS] [SEED]: kills the app and its solver at random moments, and checks that nothing is lost.
import { soak } from './soak/rounds.ts'

const [rounds = 200, seed = 1] = process.argv.slice(2).map(Number)
const tally = await soak(rounds, seed, (round) => process.stderr.write(`\rRound ${round} of ${rounds}`))
console.error()
console.table(tally)
console.log(
  `${rounds} rounds with seed ${seed}: nothing that was acknowledged was lost, and nothing was left half done.`,
)
