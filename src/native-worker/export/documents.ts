import { brainParametersSchema } from '../../core/brain/parameters.ts'
import type { Compute } from '../../core/compute/compute.ts'
import { kneeParameters } from '../../core/knee/parameters.ts'
import { listLesions } from '../../core/lesion/lesions.ts'
import { lesionParameters } from '../../core/lesion/parameters.ts'
import { describeParameters } from '../../core/parameters.ts'
import { drawOverview } from '../../core/pictures/overview.ts'
import { isKnee } from '../../core/volume/label-tables.ts'
import { isUnscaled, spacingMm, type Grid } from '../../core/volume/volume.ts'
import { isoDate } from '../../formats/dicom/headers.ts'
import { measurementCsv } from '../../formats/measurement-table.ts'
import { renderReport, type Facts } from '../../formats/report/report.ts'
import { measureSegmentation, type Measured } from '../measure-segmentation.ts'
import type { ExportContent } from './content.ts'
import { describeMatching } from './matching.ts'

const ORIGINS = {
  manual: 'Drawn by hand',
  semiautomatic: 'Computed, then corrected or combined',
  automatic: 'Computed, with no corrections',
}

const PARAMETERS = { brain: brainParametersSchema, knee: kneeParameters, lesion: lesionParameters }

async function measured(content: ExportContent, compute: Compute): Promise<Measured> {
  const { map, reference, pairs, scan, run } = content
  const result = await measureSegmentation(compute, map, {
    reference,
    image: scan,
    pairs,
    lesions: run?.workflow === 'lesion',
  })
  content.warnings.push(...result.warnings)
  return result
}

/** Nothing, unless the user asked for it. */
function identityOf({ options, scan: { dicom }, patientName, warnings }: ExportContent): Record<string, string> {
  if (!options.identity) return {}
  if (!dicom && !patientName) warnings.push('The scan is not DICOM, so that it names no patient.')
  if (!dicom) return patientName ? { patientName } : {}
  return {
    patientName: dicom.patientName.replaceAll(/\^+/g, ' ').trim(),
    patientId: dicom.patientId,
    studyDate: isoDate(dicom.studyDate),
  }
}

export async function tableOf(content: ExportContent, compute: Compute): Promise<string> {
  const { side, reviewed } = content.map
  const facts = { ...identityOf(content), side, reviewed: reviewed ? 'yes' : 'no' }
  return measurementCsv(
    (await measured(content, compute)).rows.map((row) => ({ facts, row, unscaled: isUnscaled(content.map) })),
  )
}

export async function reportOf(content: ExportContent, compute: Compute): Promise<string> {
  const { scan, run } = content
  const { rows, test: map, reference } = await measured(content, compute)
  const { patientName, patientId, studyDate } = identityOf(content)
  const view = { longestSide: 420, invertedDisplay: scan.invertedDisplay }
  const facts: Facts = [
    ['Patient', patientName],
    ['Patient ID', patientId],
    ['Study date', studyDate],
    ['Modality', scan.modality ?? ''],
    ['Scan', sizeOf(scan.volume)],
    ['Exported', new Date().toLocaleDateString('sv')],
  ]
  const subject = isKnee(content.map.labels) ? `${map.side} knee` : run?.workflow
  return renderReport({
    title: subject ? `Segmentation report: ${subject}` : 'Segmentation report',
    side: map.side,
    reviewed: map.reviewed,
    scan: facts.filter(([, value]) => value),
    method: methodFacts(content),
    rows,
    lesions: run?.workflow === 'lesion' ? listLesions(map) : undefined,
    pictures: drawOverview(scan.volume, map, { ...view, slices: 3 }),
    differences: reference ? drawOverview(scan.volume, map, { ...view, slices: 1, reference }) : [],
    unscaled: isUnscaled(map),
    oriented: !scan.volume.orientationUnknown,
    warnings: [...new Set([...(run?.warnings ?? []), ...content.warnings])],
  })
}

function sizeOf(grid: Grid): string {
  if (isUnscaled(grid)) return `${grid.dimensions.filter((count) => count > 1).join(' × ')} pixels of unknown size`
  const spacing = spacingMm(grid).map((mm) => Number(mm.toFixed(3)))
  return `${grid.dimensions.join(' × ')} voxels of ${spacing.join(' × ')} mm`
}

function methodFacts({ map, run, pairs }: ExportContent): Facts {
  const origin: Facts = [['Origin', map.origin ? ORIGINS[map.origin] : 'Not recorded']]
  if (pairs) origin.push(['Labels matched by hand (reference=test)', describeMatching(pairs)])
  if (!run) return origin
  const titles = new Map([
    ['model', 'Model'],
    ['modelCrc32', 'Model checksum'],
  ])
  for (const { key, title } of describeParameters(PARAMETERS[run.workflow])) titles.set(key, title)
  const parameters = Object.entries(run.parameters).filter(([key, value]) => key !== 'method' && value !== undefined)
  return [
    ...origin,
    ['Method', `${run.method}, Lamina ${run.laminaVersion}`],
    ...parameters.map(([key, value]): Facts[number] => [
      titles.get(key) ?? key,
      typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value),
    ]),
    ['Input checksums', run.inputs.map(({ role, crc32 }) => `${role} ${crc32}`).join(', ')],
  ]
}
