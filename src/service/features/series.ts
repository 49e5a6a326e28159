import { hash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { Hono } from 'hono'
import { z } from 'zod'
import { InputError } from '../../core/errors.ts'
import { nameSchema, notesSchema, windowSchema, type Series } from '../../library/records.ts'
import { readImage } from '../../library/series.ts'
import { defineFeature, validJson, voxelResponse } from '../feature.ts'

const changesSchema = z
  .object({
    name: nameSchema,
    patientName: nameSchema,
    notes: notesSchema,
    window: windowSchema.nullable(),
    modality: z.enum(['MR', 'CT', 'US']),
  })
  .partial()

/** A line of the library's list. */
export type SeriesRow = Omit<Series, 'checksums' | 'fingerprint' | 'window' | 'defaultWindow'> & {
  segmentations: { total: number; reviewed: number }
}

/** Scans from files that are given one patient's name become one study, whatever folders they came from. */
function filedUnder(name: string): Pick<Series, 'patient' | 'studyId'> {
  const key = hash('sha256', name).slice(0, 32)
  return { patient: { key, name, id: '', birthDate: '', sex: '' }, studyId: key }
}

export default defineFeature(({ library }) =>
  new Hono()
    .get('/', (c) => {
      const counts = library.reviewCounts()
      const rows = library
        .list('series')
        .map(({ checksums: _a, fingerprint: _b, window: _c, defaultWindow: _d, ...row }): SeriesRow => ({
          ...row,
          segmentations: counts.get(row.id) ?? { total: 0, reviewed: 0 },
        }))
      return c.json(rows)
    })
    .get('/of-study/:id', (c) => c.json(library.list('series', c.req.param('id'))))
    .get('/:id', (c) => c.json(library.get('series', c.req.param('id'))))
    .patch('/:id', validJson(changesSchema), async (c) => {
      const { patientName, ...changes } = c.req.valid('json')
      const { id, dicom } = library.get('series', c.req.param('id'))
      if (dicom && (patientName || changes.modality))
        throw new InputError('What DICOM says of a scan cannot be changed.')
      return c.json(await library.update('series', id, { ...changes, ...(patientName && filedUnder(patientName)) }))
    })
    .get('/:id/voxels', async (c) => {
      const { voxels } = await readImage(library, library.get('series', c.req.param('id')))
      return voxelResponse(voxels)
    })
    .get('/:id/thumbnail', async (c) => {
      const path = await library.verifiedPath(library.get('series', c.req.param('id')), 'thumbnail.png')
      return c.body(await readFile(path), 200, { 'content-type': 'image/png' })
    }),
)
