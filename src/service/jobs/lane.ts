import type { Solver, SpareSolver } from './solver.ts'

export type RunOrder = Solver['run']

/** Work that waits in one line for one solver process. */
export class Lane {
  readonly #spare: SpareSolver
  readonly #keepMs: number
  #line: Promise<unknown> = Promise.resolve()
  #solver?: Solver
  #idle?: NodeJS.Timeout

  /** WebAssembly memory never shrinks, so the process is ended `keepMs` after its work, which gives the memory back. */
  constructor(spare: SpareSolver, keepMs: number) {
    this.#spare = spare
    this.#keepMs = keepMs
  }

  /** Aborting kills the solver, since a job may compute for long without looking up. */
  enter<Result>(signal: AbortSignal, work: (run: RunOrder) => Promise<Result>): Promise<Result> {
    const turn = this.#line.then(async () => {
      signal.throwIfAborted()
      clearTimeout(this.#idle)
      const stop = (): void => this.#solver?.kill()
      signal.addEventListener('abort', stop)
      let orders: Promise<unknown> = Promise.resolve()
      try {
        return await work((...order) => {
          const send = (): Promise<unknown> => this.#send(signal, order)
          return (orders = orders.then(send, send))
        })
      } finally {
        await orders.catch(() => {})
        signal.removeEventListener('abort', stop)
        this.#idle = setTimeout(() => this.close(), this.#keepMs).unref()
        this.#spare.prepare()
      }
    })
    this.#line = turn.catch(() => {})
    return turn
  }

  close(): void {
    this.#solver?.kill()
  }

  #send(signal: AbortSignal, order: Parameters<RunOrder>): Promise<unknown> {
    signal.throwIfAborted()
    if (!this.#solver?.alive) this.#solver = this.#spare.take()
    return this.#solver.run(...order)
  }
}
