import { readFile, writeFile } from 'node:fs/promises'
import { operate } from '../../core/editing/operate.ts'
import type { Operation } from '../../core/editing/operation.ts'
import { withVoxels, type Grid } from '../../core/volume/volume.ts'
import { defineJob } from '../job.ts'

export interface OperateRequest {
  /** A scratch file of one byte per voxel, which the result replaces. */
  mask: string
  grid: Grid
  operation: Operation
}

export default defineJob('operate', async ({ mask, grid, operation }: OperateRequest, { compute }) => {
  await writeFile(mask, operate(compute, withVoxels(grid, await readFile(mask)), operation).voxels)
})
