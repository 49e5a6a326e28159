import { createHash } from 'node:crypto'
import { basename, dirname, resolve } from 'node:path'
import type { Volume } from '../../core/volume/volume.ts'
import type { FoundScan } from '../../formats/scan.ts'

/** Whose a scan is, and which study it belongs to. */
export interface Filing {
  name: string
  patient: { key: string; name: string; id: string; birthDate: string; sex: string }
  studyId: string
  studyDate: string
  studyDescription: string
  dicom?: { seriesUid: string; seriesNumber: string; frameOfReferenceUid: string }
  laterality: string
}

export function digest(...parts: (string | NodeJS.ArrayBufferView)[]): string {
  const hash = createHash('sha256')
  for (const part of parts) hash.update(part).update('\0')
  return hash.digest('hex').slice(0, 32)
}

/** By content, since anonymisers reuse identifiers, and a series may be imported again with its missing slices. */
export function fingerprintOf({ dimensions, voxelToLps, voxels }: Volume, identity = ''): string {
  return digest(JSON.stringify([dimensions, voxelToLps, identity]), voxels)
}

export const stemOf = (path: string): string => basename(path).replace(/(\.seg)?\.[a-z]+(\.gz)?$/i, '')

export const bidsSubjectFolder = (path: string): string | undefined =>
  /^(.*[\\/]sub-[a-z\d]+)[\\/]/i.exec(resolve(path))?.[1]

/** DICOM is filed by its headers, and other files by their folder. The ids of a folder's studies start with its own. */
export function filingOf(
  { dicom, path, name, description = name, modality }: FoundScan,
  severalInFile: boolean,
): Filing {
  if (!dicom) {
    const folder = dirname(resolve(path))
    const home = bidsSubjectFolder(path) ?? folder
    const stem = stemOf(path)
    return {
      name: severalInFile ? `${stem} (${description})` : stem,
      patient: { key: digest(home), name: basename(home), id: '', birthDate: '', sex: '' },
      studyId: digest(folder),
      studyDate: '',
      studyDescription: '',
      laterality: '',
    }
  }
  const { patientName, patientId, patientBirthDate, studyUid, seriesUid, seriesNumber, frameOfReferenceUid } = dicom
  // Two hospitals may give one number to different people, and scans with no number may share a name.
  const key = digest(patientId || studyUid, patientName, patientBirthDate)
  const described = dicom.seriesDescription || `${modality ?? 'Series'} ${seriesNumber}`.trim()
  return {
    name: severalInFile ? `${described} (${description})` : described,
    patient: { key, name: patientName, id: patientId, birthDate: patientBirthDate, sex: dicom.patientSex },
    studyId: digest(key, studyUid),
    studyDate: dicom.studyDate,
    studyDescription: dicom.studyDescription,
    dicom: { seriesUid, seriesNumber, frameOfReferenceUid },
    laterality: dicom.laterality,
  }
}
