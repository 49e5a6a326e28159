import { mkdir } from 'node:fs/promises'
import { dirname } from 'node:path'
import { statementOf } from '../../core/volume/statement.ts'
import { writeFileAtomically } from '../../formats/atomic-file.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import { encodeSegNrrd } from '../../formats/seg-nrrd.ts'
import { readContent, type ExportContent } from '../export/content.ts'
import type { ExportRequest, ExportResult } from '../export/request.ts'
import { checkedTarget } from '../export/target.ts'
import { defineJob, type JobContext } from '../job.ts'

/** Each writer's libraries load only for its format. */
async function write(content: ExportContent, context: JobContext): Promise<Omit<ExportResult, 'warnings'> | void> {
  const { placed, out } = content
  switch (content.format) {
    case 'nifti':
      return writeNifti(out, { ...placed, reviewed: placed.reviewed ?? false })
    case 'nrrd':
      return writeFileAtomically(out, await encodeSegNrrd(placed))
    case 'dicom-seg':
    case 'rtstruct':
      return writeFileAtomically(out, (await import('../export/dicom.ts')).dicomObjectOf(content))
    case 'stl':
      return (await import('../export/surfaces.ts')).writeSurfaces(content, context)
    case 'report':
      return writeFileAtomically(out, await (await import('../export/documents.ts')).reportOf(content, context.compute))
    case 'csv':
      return writeFileAtomically(out, await (await import('../export/documents.ts')).tableOf(content, context.compute))
  }
}

export default defineJob('export', async (request: ExportRequest, context): Promise<ExportResult> => {
  const out = checkedTarget(request)
  context.report({ fraction: 0, stage: 'Exporting' })
  const content = await readContent({ ...request, out })
  await mkdir(dirname(out), { recursive: true })
  const { files = [out], notes = [] } = (await write(content, context)) ?? {}
  return { files, notes: [statementOf(content.map), ...notes], warnings: [...new Set(content.warnings)] }
})
