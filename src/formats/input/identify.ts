import { InputError } from '../../core/errors.ts'
import type { InputFile } from './file.ts'
import { isGzip } from './inflate.ts'
import { NotAnImage } from './reasons.ts'

export type Format = 'dicom' | 'nifti' | 'nrrd' | 'metaimage' | 'png' | 'jpeg' | 'matlab' | 'zip'

const IMAGE_EXTENSION = /\.(dcm|ima|nii|nii\.gz|hdr|nrrd|nhdr|mha|mhd|png|jpe?g|mat|zip)$/i

/** How a file starts, read as Latin-1. NIfTI and Analyze start with their header's size, in either byte order. */
const OPENINGS: [Format, string[]][] = [
  ['nifti', ['\x5c\x01\0\0', '\0\0\x01\x5c', '\x1c\x02\0\0', '\0\0\x02\x1c']],
  ['nrrd', ['NRRD000', '\xef\xbb\xbfNRRD000']],
  ['png', ['\x89PNG']],
  ['jpeg', ['\xff\xd8\xff']],
  ['matlab', ['MATLAB ']],
]

/** By content, since scanners name their files anything. */
export async function formatOf(file: InputFile): Promise<Format> {
  if (file.size === 0) throw new InputError('is empty')
  const bytes = await file.read(0, 512)
  const text = bytes.toString('latin1')
  if (text.startsWith('DICM', 128)) return 'dicom'
  const format = OPENINGS.find(([, openings]) => openings.some((opening) => text.startsWith(opening)))?.[0]
  if (format) return format
  if (/^(\xef\xbb\xbf)?\s*NDims\s*=/m.test(text)) return 'metaimage'
  // Documents and programs are zip archives too, so here the name counts.
  if (text.startsWith('PK') && /(\.zip|(^|[/\\])[^./\\]+)$/i.test(file.path)) return 'zip'
  if (isGzip(bytes) && /\.(nii|hdr)(\.gz)?$/i.test(file.path)) return 'nifti'
  // Old archives leave out DICOM's preamble, and start with an early element of group 2 or 8.
  if ([2, 8].includes(bytes[0]) && bytes[1] === 0 && bytes[2] <= 0x20 && bytes[3] === 0) return 'dicom'
  const extension = IMAGE_EXTENSION.exec(file.path)?.[0]
  if (extension) throw new InputError(`is not an image: its content is not that of a ${extension} file`)
  throw new NotAnImage('is not in an image format that Lamina reads')
}
