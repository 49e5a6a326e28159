import { isoDate } from '../../formats/dicom/headers.ts'
import type { ResultOf } from '../../native-worker/job.ts'
import type info from '../../native-worker/jobs/info.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { printReadingNotes } from '../reading-notes.ts'
import { printJson, printTable } from '../terminal.ts'

type Summary = ResultOf<typeof info>['volumes'][number]

const COLUMNS: Record<string, (volume: Summary) => string | undefined> = {
  '#': ({ number }) => String(number),
  Name: ({ name }) => name,
  Patient: ({ dicom }) => dicom && (dicom.patientName || dicom.patientId),
  Date: ({ dicom }) => dicom && isoDate(dicom.studyDate),
  Modality: ({ modality }) => modality,
  Voxels: ({ dimensions }) => dimensions.join(' x '),
  'Spacing (mm)': ({ spacingMm }) => spacingMm?.map((length) => Number(length.toPrecision(3))).join(' x '),
  Axes: ({ orientation }) => orientation,
  Description: ({ dicom, description, purpose }) =>
    [dicom?.seriesDescription, description, purpose].filter(Boolean).join(', '),
  File: ({ dicom, path }) => (dicom ? undefined : path),
}

const addInfo: AddCommand = ({ program }) =>
  program
    .command('info')
    .description('list the volumes of an input, with their geometry and warnings')
    .argument('<input>', 'a DICOM folder or file, a volume file or a zip archive')
    .option('--json', 'print JSON instead of a table')
    .action(async (path: string, { json }: { json?: boolean }) => {
      const result = await runWithProgress<typeof info>('info', { path }, 1)
      if (json) return printJson(result)
      const columns = Object.entries(COLUMNS).filter(([, cell]) => result.volumes.some(cell))
      const rows = result.volumes.map((volume) => columns.map(([, cell]) => cell(volume) ?? ''))
      printTable([columns.map(([heading]) => heading), ...rows])
      printReadingNotes(result)
    })

export default addInfo
