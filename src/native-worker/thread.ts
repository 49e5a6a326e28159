// The entry point of a helper thread.
import { parentPort, workerData } from 'node:worker_threads'
import { workOn, type Batch } from '../core/compute/batch.ts'
import type { Task } from '../core/compute/task.ts'

const modules = import.meta.glob<Record<string, Task<unknown>>>('../core/**/*.{tasks,wasm}.ts', { eager: true })
const exported = Object.values(modules).flatMap((module) => Object.values(module))
const tasks = new Map(exported.filter((task) => task.run !== undefined).map((task) => [task.name, task]))

parentPort!.on('message', (batch: Batch) => workOn(batch, tasks.get(batch.task)!, workerData))
