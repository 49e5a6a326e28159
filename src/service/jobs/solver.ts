import { InputError } from '../../core/errors.ts'
import type { ReportProgress } from '../../core/progress.ts'
import type { JobOrder, SolverMessage } from '../../native-worker/job.ts'
import type { Host, SolverProcess } from '../host.ts'

const CRASHED =
  'The solver stopped unexpectedly, perhaps for lack of memory. Nothing stored is harmed, and you can try again.'

/** One solver process, which carries out one order at a time. */
export class Solver {
  alive = true
  readonly #process: SolverProcess
  #listen?: (message: SolverMessage) => void

  constructor(host: Host) {
    this.#process = host.startSolver({
      onMessage: (message) => this.#listen?.(message),
      onExit: () => {
        this.alive = false
        this.#listen?.({ type: 'failed', message: CRASHED, badInput: false })
      },
    })
  }

  /** An order that takes longer than `limitMinutes` fails, and costs the process. */
  run(order: JobOrder, report: ReportProgress, limitMinutes?: number): Promise<unknown> {
    const { promise, resolve, reject } = Promise.withResolvers()
    const giveUp = (): void => {
      reject(new InputError(`It took more than ${limitMinutes} minutes.`))
      this.kill()
    }
    const timer = limitMinutes && setTimeout(giveUp, limitMinutes * 60_000)
    this.#listen = (message) => {
      if (message.type === 'progress') report(message.progress)
      else if (message.type === 'done') resolve(message.result)
      // The message is ready for the user, whoever is at fault.
      else reject(new InputError(message.message))
    }
    this.#process.send(order)
    return promise.finally(() => clearTimeout(timer))
  }

  kill(): void {
    this.alive = false
    this.#process.kill()
  }
}

/** Keeps a process started, so that the next job does not wait for one. */
export class SpareSolver {
  readonly #host: Host
  #spare?: Solver
  #closed = false

  constructor(host: Host) {
    this.#host = host
  }

  prepare(): void {
    if (!this.#closed && !this.#spare?.alive) this.#spare = new Solver(this.#host)
  }

  take(): Solver {
    const solver = this.#spare?.alive ? this.#spare : new Solver(this.#host)
    this.#spare = undefined
    return solver
  }

  close(): void {
    this.#closed = true
    this.#spare?.kill()
  }
}
