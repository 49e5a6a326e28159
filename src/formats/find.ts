import { existsSync, statSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { blame, InputError, quoted } from '../core/errors.ts'
import type { ReportProgress } from '../core/progress.ts'
import type { DicomCollection } from './dicom/collection.ts'
import { diskFile, type InputFile } from './input/file.ts'
import { listFolder } from './input/folder.ts'
import { formatOf, type Format } from './input/identify.ts'
import { NotAnImage, reasonFor, skippedFor } from './input/reasons.ts'
import { checkCount, MAX_FILES } from './limits.ts'
import type { Findings, FoundScan, SkippedFile } from './scan.ts'

const READERS: Record<Exclude<Format, 'dicom' | 'zip'>, (file: InputFile) => Promise<FoundScan[]>> = {
  nifti: async (file) => (await import('./nifti/read.ts')).findNifti(file),
  nrrd: async (file) => (await import('./nrrd/read.ts')).findNrrd(file),
  metaimage: async (file) => (await import('./metaimage.ts')).findMetaImage(file),
  png: async (file) => (await import('./png.ts')).findPng(file),
  jpeg: async (file) => (await import('./jpeg/read.ts')).findJpeg(file),
  matlab: async (file) => (await import('./matlab.ts')).findMatlab(file),
}
const FILES_PER_REPORT = 50
const CHOICES_SHOWN = 12

/**
 * Every volume in a file, folder or archive, and the files that were left out. Throws if there is no volume.
 * `FILE#name` gives only the volume with that name or number.
 */
export async function findScans(input: string, report?: ReportProgress): Promise<Findings> {
  const [, path = input, name] = (!existsSync(input) && /^(.+)#([^#/\\]+)$/s.exec(input)) || []
  return blame(path, async () => {
    const unlisted: SkippedFile[] = []
    const { scans, skipped } = await search(listInput(path, unlisted), unlisted, report)
    if (scans.length === 0) throw new InputError(whyNothing(path, skipped))
    return { scans: name === undefined ? scans : [scanNamed(scans, name)], skipped }
  })
}

/** Searches several paths as one input, such as the files of a series that were dropped together. It may find nothing. */
export async function findScansIn(paths: readonly string[], report?: ReportProgress): Promise<Findings> {
  const skipped: SkippedFile[] = []
  const files = paths.flatMap((path) => {
    try {
      return listInput(path, skipped)
    } catch (error) {
      skipped.push(skippedFor(path, error))
      return []
    }
  })
  return search([...new Map(files.map((file) => [file.path, file])).values()], skipped, report)
}

/** By its name, or by its number in `lamina info`. */
export function scanNamed(scans: FoundScan[], name: string): FoundScan {
  const scan = scans.find((scan) => scan.name === name) ?? scans[Number(name) - 1]
  if (!scan) throw new InputError(`holds no volume ${quoted(name)}, but ${listChoices(scans)}`)
  return scan
}

export function listChoices(scans: FoundScan[]): string {
  const shown = scans
    .slice(0, CHOICES_SHOWN)
    .map(({ name, description }) => (description ? `${name} ${quoted(description)}` : name))
  return shown.join(', ') + (scans.length > CHOICES_SHOWN ? ' and more, which `lamina info` lists' : '')
}

/** Archives add their files to `files`, and what is left out is added to `skipped`. */
async function search(files: InputFile[], skipped: SkippedFile[], report?: ReportProgress): Promise<Findings> {
  const found: FoundScan[][] = []
  const companions = new Set<string>()
  let dicom: DicomCollection | undefined

  for (const [index, file] of files.entries()) {
    if (index % FILES_PER_REPORT === 0) report?.({ fraction: index / files.length, stage: 'Reading headers' })
    try {
      const format = await formatOf(file)
      if (format === 'dicom') await (dicom ??= new (await import('./dicom/collection.ts')).DicomCollection()).add(file)
      else if (format !== 'zip') found.push(await READERS[format](notingCompanions(file, companions)))
      else if (file.archived) throw new NotAnImage('is an archive inside an archive; unpack the outer one first')
      else for (const entry of await (await import('./input/zip.ts')).listZip(file, skipped)) files.push(entry)
    } catch (error) {
      skipped.push(skippedFor(file.path, error))
    }
    checkCount(files.length, MAX_FILES, 'files')
  }

  const scans = [...(dicom?.scans() ?? []), ...found.flat()]
  const taken = new Map<string, number>()
  return {
    scans: scans.map((scan) => ({ ...scan, name: unique(scan.name, taken), load: guarded(scan) })),
    skipped: skipped.filter((file) => !companions.has(file.path)),
  }
}

/** A DICOMDIR stands for its folder. The paths in it are not followed, since they may lead anywhere. */
function listInput(path: string, skipped: SkippedFile[]): InputFile[] {
  if (!statSync(path).isFile()) return listFolder(path, skipped)
  if (basename(path).toUpperCase() === 'DICOMDIR') return listFolder(dirname(path), skipped)
  const stem = /^(.+)\.img(\.gz)?$/is.exec(basename(path))?.[1]
  const file = diskFile(path)
  return [(stem && (file.beside(`${stem}.hdr`) ?? file.beside(`${stem}.hdr.gz`))) || file]
}

function notingCompanions(file: InputFile, companions: Set<string>): InputFile {
  const beside: InputFile['beside'] = (name) => {
    const other = file.beside(name)
    if (other) companions.add(other.path)
    return other
  }
  return { ...file, beside }
}

function whyNothing(path: string, skipped: SkippedFile[]): string {
  if (skipped.length === 0) return 'holds no images'
  const own = skipped.find((file) => file.path === path)
  if (own) return own.reason
  const damaged = skipped.filter((file) => file.damaged)
  if (damaged.length > 0) {
    const others = damaged.length > 1 ? ` (one of ${damaged.length} unreadable files)` : ''
    return `holds no readable image. ${quoted(basename(damaged[0].path))}${others}: ${damaged[0].reason}`
  }
  const kinds = new Set(skipped.map(({ kind }) => kind ?? 'files in other formats'))
  return `holds no images, only: ${[...kinds].join(', ')}`
}

/** Names become file names, on systems that ignore case too. */
function unique(name: string, taken: Map<string, number>): string {
  const count = (taken.get(name.toLowerCase()) ?? 0) + 1
  taken.set(name.toLowerCase(), count)
  return count === 1 ? name : unique(`${name}_${count}`, taken)
}

/** Whatever a parser or codec throws becomes an `InputError` that names the file. */
function guarded({ path, load }: FoundScan): FoundScan['load'] {
  return (onto) =>
    blame(path, async () => {
      const scan = await load(onto).catch((error) => {
        throw new InputError(reasonFor(error), { cause: error })
      })
      const volume = scan.orientationUnknown ? { ...scan.volume, orientationUnknown: true } : scan.volume
      return { ...scan, volume, warnings: [...scan.warnings] }
    })
}
