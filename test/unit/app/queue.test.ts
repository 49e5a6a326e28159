import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Library } from '../../../src/library/library.ts'
import { JobQueue } from '../../../src/service/jobs/queue.ts'
import { scratchFolder } from '../../support/files.ts'

/** A queue over solvers that the test answers for. */
async function queueWithFakes() {
  const solvers = []
  const startSolver = ({ onMessage, onExit }) => {
    const solver = { orders: [], alive: true, say: onMessage, die: () => ((solver.alive = false), onExit()) }
    solvers.push(solver)
    return { send: ({ job }) => solver.orders.push(job), kill: solver.die }
  }
  const library = await Library.open(join(scratchFolder(), 'library'))
  const jobs = new JobQueue(library, { startSolver })
  onTestFinished(() => jobs.close().then(() => library.close()))
  return {
    jobs,
    solvers,
    start: (name) => jobs.start({ title: name }, (job) => job.run(name, {})).jobId,
    solverOf: (name) => vi.waitUntil(() => solvers.find(({ orders }) => orders.includes(name)), { interval: 1 }),
    statuses: () => jobs.states().map(({ status }) => status),
  }
}

test('long jobs take turns, and a quick one passes them', async () => {
  const { jobs, start, solverOf, statuses } = await queueWithFakes()
  const first = start('first')
  start('second')
  const quick = jobs.quick((job) => job.run('compare', {}))
  ;(await solverOf('compare')).say({ type: 'done', result: 0.9 })
  expect(await quick).toBe(0.9)
  const solver = await solverOf('first')
  solver.say({ type: 'progress', progress: { fraction: 0.5, stage: 'Half' } })
  expect(jobs.states()).toMatchObject([{ status: 'running', progress: { fraction: 0.5 } }, { status: 'waiting' }])
  solver.say({ type: 'done', result: 'labels' })
  await solverOf('second')
  expect(statuses()).toEqual(['done', 'running'])
  expect(await jobs.resultOf(first)).toBe('labels')
})

test('a job finds a process ready, which is ended afterwards to give its memory back', async () => {
  const { solvers, start, solverOf } = await queueWithFakes()
  const [spare] = solvers
  start('big')
  expect(await solverOf('big')).toBe(spare)
  spare.say({ type: 'done' })
  await expect.poll(() => solvers.map(({ alive }) => alive)).toEqual([false, true])
})

test('cancelling and crashing each end one job, and the next one runs', async () => {
  const { jobs, solvers, start, solverOf, statuses } = await queueWithFakes()
  const [running, waiting] = [start('running'), start('waiting'), start('crashing'), start('last')]
  const solver = await solverOf('running')
  jobs.cancel(waiting)
  expect(solver.alive).toBe(true)
  jobs.cancel(running)
  ;(await solverOf('crashing')).die()
  ;(await solverOf('last')).say({ type: 'done' })
  await expect.poll(statuses).toEqual(['cancelled', 'cancelled', 'failed', 'done'])
  expect(jobs.states()[2].message).toMatch('solver stopped unexpectedly')
  expect(solvers.flatMap(({ orders }) => orders)).not.toContain('waiting')
})

test('quick work drops the earlier work that it replaces, with no signal from the page', async () => {
  const { jobs, solverOf } = await queueWithFakes()
  const ask = (name) => jobs.quick((job) => job.run(name, {}), { replaces: 'figures' }).catch(() => 'dropped')
  const stale = ask('stale')
  await solverOf('stale')
  const fresh = ask('fresh')
  ;(await solverOf('fresh')).say({ type: 'done', result: 2 })
  expect([await stale, await fresh]).toEqual(['dropped', 2])
})

test('a failure gives its advice in the terms of the app', async () => {
  const { jobs, start, solverOf } = await queueWithFakes()
  start('export')
  const message = 'the knee must state its side; give --side left or --side right'
  ;(await solverOf('export')).say({ type: 'failed', message, badInput: true })
  await expect.poll(() => jobs.states()[0].message).toBe('The knee must state its side; choose the side')
})
