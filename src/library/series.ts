import { readFile } from 'node:fs/promises'
import type { Volume } from '../core/volume/volume.ts'
import { readScan } from '../formats/read.ts'
import type { DicomHeaders } from '../formats/scan.ts'
import type { Library } from './library.ts'
import type { Series } from './records.ts'

/** Uncompressed, because a scan is opened far more often than it is stored. */
export function imagePath(library: Library, series: Series): Promise<string> {
  return library.verifiedPath(series, 'image.nii')
}

export async function readImage(library: Library, series: Series): Promise<Volume> {
  return (await readScan({ path: await imagePath(library, series) })).volume
}

export async function readDicomHeaders(library: Library, series: Series): Promise<DicomHeaders | undefined> {
  return series.dicom && JSON.parse(await readFile(await library.verifiedPath(series, 'dicom.json'), 'utf8'))
}
