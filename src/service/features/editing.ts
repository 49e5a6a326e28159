import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Hono } from 'hono'
import { z } from 'zod'
import { operationSchema } from '../../core/editing/operation.ts'
import { InputError } from '../../core/errors.ts'
import { checkGrid, voxelCount } from '../../core/volume/volume.ts'
import { itemSchema } from '../../library/records.ts'
import type operate from '../../native-worker/jobs/operate.ts'
import { defineFeature, voxelResponse } from '../feature.ts'

const orderSchema = z.object({ grid: itemSchema.options[0].shape.grid, operation: operationSchema })

/** A mask in, a mask out. Nothing is stored: the page makes an edit of the result, which it can undo. */
export default defineFeature(({ jobs }) =>
  new Hono().post('/operate', async (c) => {
    const { grid, operation } = orderSchema.parse(JSON.parse(c.req.header('x-order') ?? '{}'))
    checkGrid(grid)
    const voxels = new Uint8Array(await c.req.arrayBuffer())
    if (voxels.length !== voxelCount(grid)) throw new InputError('The mask does not fit its grid.')
    return jobs.quick(async (job) => {
      const mask = join(await job.folder(), 'mask')
      await writeFile(mask, voxels)
      await job.run<typeof operate>('operate', { mask, grid, operation })
      return voxelResponse(new Uint8Array(await readFile(mask)))
    })
  }),
)
