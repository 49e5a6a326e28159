// Starts and drives `lamina serve`, for the tests, the soak and the benchmarks.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { setTimeout as delay } from 'node:timers/promises'
import type { JobState } from '../src/service/jobs/queue.ts'

const LAMINA = resolve(import.meta.dirname, '../bin/lamina.js')

// oxlint-disable-next-line typescript/no-explicit-any -- whatever JSON the route answers
type Json = any

/** A client of the service, over any way of sending it requests. */
export class Api {
  readonly fetch: (path: string, init?: RequestInit) => Promise<Response>

  constructor(fetch: Api['fetch']) {
    this.fetch = fetch
  }

  /** Rejects with the service's message. A typed array is sent as it is, and anything else as JSON. */
  async send(method: string, path: string, body?: unknown): Promise<Response> {
    const json = { body: JSON.stringify(body ?? {}), headers: { 'content-type': 'application/json' } }
    const content = method === 'GET' ? {} : ArrayBuffer.isView(body) ? { body: body as BodyInit } : json
    const response = await this.fetch(path, { method, ...content })
    if (!response.ok) throw new Error((await response.json()).message)
    return response
  }

  async get(path: string): Promise<Json> {
    return (await this.send('GET', path)).json()
  }

  async post(path: string, body?: unknown): Promise<Json> {
    return (await this.send('POST', path, body)).json()
  }

  async patch(path: string, body: unknown): Promise<Json> {
    return (await this.send('PATCH', path, body)).json()
  }

  async bytes(path: string): Promise<Uint8Array> {
    return (await this.send('GET', path)).bytes()
  }

  /** Resolves to the job's state once `condition` holds for it; by default, once it has ended. */
  async until(jobId: string, condition = ({ status }: JobState) => !/waiting|running/.test(status)): Promise<JobState> {
    for (; ; await delay(15)) {
      const job = ((await this.get('jobs')) as JobState[]).find(({ id }) => id === jobId)!
      if (condition(job)) return job
    }
  }

  /** Posts to a route that starts a job, and resolves to the job's result. */
  async run(path: string, body?: unknown): Promise<Json> {
    const { jobId } = await this.post(path, body)
    const { status, message } = await this.until(jobId)
    if (status !== 'done') throw new Error(message ?? status)
    return (await this.get(`jobs/${jobId}/result`)).result
  }
}

export interface Served {
  url: string
  api: Api
  process: ChildProcess
  stop(signal?: NodeJS.Signals): Promise<void>
}

/** Rejects with what the command printed if it does not start. `wrapper` is a command to run it under. */
export async function startServe(library: string, wrapper: string[] = []): Promise<Served> {
  const [program, ...args] = [...wrapper, process.execPath, LAMINA, 'serve', '--library', library]
  const child = spawn(program, args)
  const exited = once(child, 'exit')
  const errors = text(child.stderr)
  const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next()
  if (!url) throw new Error(await errors)
  return {
    url,
    api: new Api((path, init) => fetch(`${url}api/${path}`, init)),
    process: child,
    async stop(signal = 'SIGTERM') {
      child.kill(signal)
      await exited
    },
  }
}

/** The process ids of its solvers, working or spare. Not on Windows. */
function solversOf(served: Served): number[] {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/))
  return rows
    .filter(([, parent, state]) => Number(parent) === served.process.pid && state[0] !== 'Z')
    .map(([id]) => Number(id))
}

export function signalSolvers(served: Served, signal: 'SIGKILL' | 'SIGSTOP'): void {
  // A solver may end by itself meanwhile, which `kill` shrugs off.
  spawnSync('kill', ['-s', signal.slice(3), ...solversOf(served).map(String)])
}
