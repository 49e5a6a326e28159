import { rmSync } from 'node:fs'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/**
 * Removes `folder` if the process is told to stop during `work`. A handler runs only between tasks, so this does not
 * suit a long computation, which Ctrl+C should end at once.
 */
export async function removingIfInterrupted<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  function stop(signal: NodeJS.Signals): void {
    // A file that is being created at this moment would make the first try fail.
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    release()
    process.kill(process.pid, signal)
  }
  function release(): void {
    for (const signal of SIGNALS) process.off(signal, stop)
  }
  for (const signal of SIGNALS) process.on(signal, stop)
  return work().finally(release)
}
