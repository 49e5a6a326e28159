import { z } from 'zod'

/** The choices of an export. `EXPORT_FORMATS` says which of them each format takes. */
export const exportOptionsSchema = z.object({
  smooth: z.boolean().default(true).meta({ title: 'Smooth', description: 'smooth the surfaces, keeping their volume' }),
  decimate: z.number().min(0).max(99).default(0).meta({
    title: 'Decimation (%)',
    description: 'the percentage of triangles to remove, as far as the shape allows',
  }),
  marginMm: z.number().min(0).max(50).default(0).meta({
    title: 'Safety margin (mm)',
    description: 'grow each surface by this many millimetres',
  }),
  identity: z.boolean().default(false).meta({
    title: 'Name the patient',
    description: "put the patient's name, ID and study date in a report or table",
  }),
})

export type ExportOptions = z.infer<typeof exportOptionsSchema>

export interface ExportFormatFacts {
  title: string
  description: string
  /** How the file's name ends; '' for a folder. */
  extension: string
  /** It refers to the source's DICOM images, and so holds the patient's identity. */
  needsDicom?: boolean
  options: (keyof ExportOptions)[]
}

const FORMATS = {
  nifti: {
    title: 'NIfTI',
    description: "Labels on the scan's grid, for research tools",
    extension: '.nii.gz',
    options: [],
  },
  nrrd: {
    title: 'Slicer segmentation',
    description: 'Labels with names and colours, for 3D Slicer',
    extension: '.seg.nrrd',
    options: [],
  },
  'dicom-seg': {
    title: 'DICOM SEG',
    description: 'Segments that refer to the scan, for PACS and planning systems',
    extension: '.dcm',
    needsDicom: true,
    options: [],
  },
  rtstruct: {
    title: 'DICOM RTSTRUCT',
    description: 'Contours that refer to the scan, for radiotherapy and navigation',
    extension: '.dcm',
    needsDicom: true,
    options: [],
  },
  stl: {
    title: 'STL surfaces',
    description: 'A closed surface per structure, for planning and printing',
    extension: '',
    options: ['smooth', 'decimate', 'marginMm'],
  },
  report: {
    title: 'Report',
    description: 'Pictures, measurements and method on a page that prints to PDF',
    extension: '.html',
    options: ['identity'],
  },
  csv: { title: 'Table', description: 'The measurements, for a spreadsheet', extension: '.csv', options: ['identity'] },
} satisfies Record<string, ExportFormatFacts>

export type ExportFormat = keyof typeof FORMATS

export const EXPORT_FORMATS: Record<ExportFormat, ExportFormatFacts> = FORMATS
export const exportFormatSchema = z.enum(Object.keys(FORMATS) as ExportFormat[])
