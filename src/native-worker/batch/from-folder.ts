import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { inNaturalOrder } from '../../core/natural-order.ts'
import { describeFailure } from '../failure.ts'
import { findCaseFiles } from '../training/cases.ts'
import { CHANNEL_NAMES, VOLUME_ENDING, type SubjectFiles } from './subject.ts'

/** What disks and archives leave beside the data. */
const NOT_A_SUBJECT = /^(\..*|__MACOSX|lost\+found|System Volume Information|\$RECYCLE\.BIN)$/

/** Each volume file is a subject, and each folder: of named images, or else of DICOM files. */
export async function subjectsInFolder(
  root: string,
  channelNames: readonly string[],
  isResults: (path: string) => boolean,
): Promise<SubjectFiles[]> {
  const subjects: SubjectFiles[] = []
  for (const name of (await readdir(root)).filter((entry) => !NOT_A_SUBJECT.test(entry)).sort(inNaturalOrder)) {
    const path = join(root, name)
    try {
      if ((await stat(path)).isDirectory()) {
        if (!isResults(path)) subjects.push({ id: name, ...(await filesOfSubject(path, channelNames)) })
      } else if (VOLUME_ENDING.test(name) || /\.dcm$/i.test(name)) {
        subjects.push({ id: name.replace(VOLUME_ENDING, '').replace(/\.dcm$/i, ''), channels: [{ path }] })
      }
    } catch (error) {
      subjects.push({ id: name, channels: [], problem: describeFailure(error).message })
    }
  }
  return subjects
}

async function filesOfSubject(folder: string, channelNames: readonly string[]): Promise<Omit<SubjectFiles, 'id'>> {
  const known = [...CHANNEL_NAMES, ...channelNames]
  const isNamed = (entry: string): boolean =>
    /\.(nii|nii\.gz|nrrd|nhdr|mha|mhd|hdr)$/i.test(entry) || known.includes(entry.split('.')[0].toLowerCase())
  const entries = await readdir(folder)
  if (!entries.some(isNamed)) return { channels: [{ path: folder }] }
  const { channels, mask, labels } = await findCaseFiles(folder)
  const bones = channels.find(({ name }) => name === 'bones')
  return { channels: channels.filter((channel) => channel !== bones), mask, bones, reference: labels }
}
