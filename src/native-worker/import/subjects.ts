import { basename, dirname } from 'node:path'
import { bidsSubjectFolder, digest, stemOf, type Filing } from './describe.ts'
import type { KnownSeries, MetSeries } from './match-mask.ts'
import { areContrasts, caseOfChannel, subjectIn } from './names.ts'

export type Home = Pick<Filing, 'patient' | 'studyId'>

const NNUNET_IMAGES = /^imagesT[rs]$/

/**
 * The patient and study of every series, by its id. Files that are not DICOM have only their folder and name to tell
 * whose they are. In doubt they stay apart: the user can join them, but might never notice two people made one.
 */
export function homesOf(met: MetSeries[], known: KnownSeries[], maskNames: string[]): Map<string, Home> {
  const filed = new Map(known.map((series) => [series.id, series]))
  const files = met.filter(({ dicom }) => !dicom)
  for (const [folderId, inFolder] of Map.groupBy(files, ({ studyId }) => studyId)) {
    const earlier = known.filter(({ studyId }) => studyId.startsWith(folderId))
    const subjects = bySubject(inFolder, maskNames)
    for (const [key, { subject, scans }] of subjects) {
      const fresh = scans.filter(({ id }) => !filed.has(id))
      if (fresh.length === 0) continue
      const subjectId = folderId + digest(key)
      const own = earlier.filter(({ studyId }) => studyId.startsWith(subjectId))
      const relative = scans.map(({ id }) => filed.get(id)).find(Boolean) ?? own.at(-1)
      // A folder such as Downloads holds one patient after another, under the same names.
      const replaces = ({ name, studyId }: KnownSeries): boolean =>
        studyId === relative?.studyId && fresh.some((scan) => scan.name === name)
      const alone = subjects.size === 1 && own.length === earlier.length
      const { patient, studyId } =
        relative && !filed.values().some(replaces) ? relative : newHome(fresh[0], subjectId, alone ? '' : subject)
      for (const scan of fresh) filed.set(scan.id, { ...scan, patient, studyId })
    }
  }
  return new Map(filed.values().map(({ id, patient, studyId }) => [id, { patient, studyId }]))
}

function newHome({ patient, path, fingerprint }: MetSeries, subjectId: string, subject: string): Home {
  const studyId = subjectId + fingerprint
  if (bidsSubjectFolder(path)) return { patient, studyId }
  const name = subject ? `${patient.name} (${subject})` : patient.name
  return { patient: { ...patient, key: digest(studyId), name }, studyId }
}

/** One folder's scans, by their subject in lower case. */
function bySubject(scans: MetSeries[], maskNames: string[]): Map<string, { subject: string; scans: MetSeries[] }> {
  const stems = [...new Set(scans.map(({ path }) => stemOf(path)))]
  const onePerson = bidsSubjectFolder(scans[0].path) || (stems.length > 1 && areContrasts(stems))
  const subjectOf = ({ path }: MetSeries): string => {
    if (onePerson) return ''
    const name = stemOf(path)
    const nnUnetCase = caseOfChannel(name)
    const isCase = nnUnetCase && (NNUNET_IMAGES.test(basename(dirname(path))) || maskNames.includes(nnUnetCase))
    return subjectIn(isCase ? nnUnetCase : name)
  }
  const groups = Map.groupBy(scans, (scan) => subjectOf(scan).toLowerCase())
  return new Map(groups.entries().map(([key, scans]) => [key, { subject: subjectOf(scans[0]), scans }]))
}
