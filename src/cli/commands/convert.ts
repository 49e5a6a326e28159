import { join } from 'node:path'
import { refuseOccupied, writeIntoFolder } from '../../formats/atomic-folder.ts'
import type convert from '../../native-worker/jobs/convert.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { removingIfInterrupted } from '../interruption.ts'
import { printReadingNotes } from '../reading-notes.ts'
import { printJson, printTable } from '../terminal.ts'

const addConvert: AddCommand = ({ program }) =>
  program
    .command('convert')
    .description('write every 3D volume of an input as its own .nii.gz')
    .argument('<input>', 'a DICOM folder or file, a volume file or a zip archive')
    .requiredOption('--out <dir>', 'the folder to write to')
    .option('--force', 'overwrite an earlier result')
    .option('--json', 'print JSON instead of a table')
    .action(async (path: string, { out, force, json }: { out: string; force?: boolean; json?: boolean }) => {
      if (!force) refuseOccupied(out)
      const { result } = await writeIntoFolder(out, (staging) =>
        removingIfInterrupted(staging, () => runWithProgress<typeof convert>('convert', { path, out: staging }, 1)),
      )
      printReadingNotes(result)
      if (json) return printJson(result)
      const rows = result.volumes.map(({ file, source, description = '' }) => [join(out, file), source, description])
      printTable([['Written', 'From', ''], ...rows])
    })

export default addConvert
