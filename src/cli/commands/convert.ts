import { join } from 'node:path'
import type convert from '../../native-worker/jobs/convert.ts'
import { runWithProgress, type AddCommand } from '../command.ts'
import { intoFolder } from '../output-folder.ts'
import { printWarnings } from '../terminal.ts'

const addConvert: AddCommand = ({ program }) =>
  program
    .command('convert')
    .description('write every 3D volume of an input as its own .nii.gz')
    .argument('<input>', 'a DICOM folder or file, or a volume file')
    .requiredOption('--out <dir>', 'the folder to write to')
    .option('--force', 'overwrite an earlier result')
    .action(async (path: string, { out, force }: { out: string; force?: boolean }) => {
      const { files, warnings } = await intoFolder(out, force, (staging) =>
        runWithProgress<typeof convert>('convert', { path, out: staging }, 1),
      )
      printWarnings(warnings)
      for (const file of files) console.log(join(out, file))
    })

export default addConvert
