import { homedir } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import type { JobOrder, SolverMessage } from '../native-worker/job.ts'

export interface SolverProcess {
  send(order: JobOrder): void
  kill(): void
}

export interface SolverListener {
  onMessage(message: SolverMessage): void
  onExit(): void
}

export const pickRequestSchema = z.object({
  title: z.string(),
  kind: z.enum(['file', 'folder']),
  multiple: z.boolean().optional(),
})

export type PickRequest = z.infer<typeof pickRequestSchema>

/** What differs between the desktop app and `lamina serve`. */
export interface Host {
  startSolver(listener: SolverListener): SolverProcess
  /** A native dialog. Without one, the page shows its own list of folders. */
  pickPaths?(request: PickRequest): Promise<string[]>
  /** The built renderer. */
  pageFolder: string
}

/** The same for both hosts, and on Windows outside the profile that roams to a server. */
export function defaultLibraryFolder(): string {
  const { LAMINA_LIBRARY, LOCALAPPDATA, XDG_DATA_HOME } = process.env
  if (LAMINA_LIBRARY) return LAMINA_LIBRARY
  if (process.platform === 'win32') return join(LOCALAPPDATA!, 'Lamina', 'library')
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Lamina', 'library')
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'lamina', 'library')
}
