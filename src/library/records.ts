import { z } from 'zod'
import { labelInfoSchema } from '../core/volume/labels.ts'
import type { RunRecord } from '../native-worker/segmentation/result.ts'

/** A name that cannot leave its folder. */
export const fileNameSchema = z.string().regex(/^\w[\w.-]*$/)
export const windowSchema = z.object({ lower: z.number(), upper: z.number() })
export const nameSchema = z.string().trim().min(1).max(200)
export const notesSchema = z.string().max(100_000)

const vec3 = z.tuple([z.number(), z.number(), z.number()]).readonly()

const runSchema = z.custom<RunRecord>((run) => Array.isArray(Object(run).maps))

const common = z.object({
  id: z.uuid(),
  name: z.string(),
  notes: z.string(),
  createdAt: z.string(),
  /** Hidden, and erased once the deletion can no longer be undone. */
  deleted: z.boolean(),
  /** The CRC-32 of each file that never changes. */
  checksums: z.record(fileNameSchema, z.number()),
})

const seriesSchema = common.extend({
  kind: z.literal('series'),
  /** Of the voxels, their geometry and their DICOM identity: equal for the same scan imported twice. */
  fingerprint: z.string(),
  patient: z.object({ key: z.string(), name: z.string(), id: z.string(), birthDate: z.string(), sex: z.string() }),
  studyId: z.string(),
  studyDate: z.string(),
  studyDescription: z.string(),
  /** Absent unless the series came from DICOM. The full headers are in a file beside the voxels. */
  dicom: z.object({ seriesUid: z.string(), seriesNumber: z.string(), frameOfReferenceUid: z.string() }).optional(),
  modality: z.string().optional(),
  /** 'L', 'R' or ''. */
  laterality: z.string(),
  grid: z.object({
    dimensions: vec3,
    voxelToLps: z.object({ axes: z.tuple([vec3, vec3, vec3]).readonly(), origin: vec3 }),
    orientationUnknown: z.boolean().optional(),
  }),
  gaps: z.array(z.string()),
  warnings: z.array(z.string()),
  orientationUnknown: z.boolean(),
  invertedDisplay: z.boolean(),
  /** Compression had changed its values, which a DICOM export must state. */
  lossy: z.boolean().optional(),
  synthetic: z.boolean(),
  defaultWindow: windowSchema,
  /** As the user last left it. */
  window: windowSchema.nullable(),
})

const segmentationSchema = common.extend({
  kind: z.literal('segmentation'),
  seriesId: z.uuid(),
  origin: z.enum(['manual', 'imported', 'automatic']),
  /** How its voxels came about, as exports state it. Absent where an imported file does not say. */
  authorship: labelInfoSchema.shape.origin,
  /** The name of the segmentation that it began as a copy of. */
  copiedFrom: z.string().optional(),
  fingerprint: z.string().optional(),
  /** A mask file has a record on each contrast of its subject, so that it outlives any of them. These all share it. */
  sharedId: z.uuid().optional(),
  labels: labelInfoSchema.shape.labels,
  side: labelInfoSchema.shape.side,
  reviewed: z.boolean(),
  /** Rises with every change of the voxels or the label table. */
  revision: z.int(),
  /** How many edits have been saved, and how many of the first of them are within the label file. */
  edits: z.object({ saved: z.int(), folded: z.int() }).refine(({ saved, folded }) => saved - folded <= 10_000),
  run: runSchema.nullable(),
  /** The record of the automatic result that it was edited from. */
  sourceRun: runSchema.optional(),
  warnings: z.array(z.string()),
})

const modelSchema = common.extend({
  kind: z.literal('model'),
  workflow: z.enum(['brain', 'knee', 'lesion']),
  file: fileNameSchema,
  /** What its workflow wants to show of it without reading the file. */
  summary: z.unknown(),
})

export const itemSchema = z.discriminatedUnion('kind', [seriesSchema, segmentationSchema, modelSchema])
export const workflowSchema = modelSchema.shape.workflow

export type Series = z.infer<typeof seriesSchema>
export type Segmentation = z.infer<typeof segmentationSchema>
export type Model = z.infer<typeof modelSchema>
export type Item = Series | Segmentation | Model
export type Kind = Item['kind']
export type ItemOf<K extends Kind> = Extract<Item, { kind: K }>
/** An item before the library has taken it in. */
export type Draft<I extends Item> = I extends Item
  ? Omit<I, Exclude<keyof z.infer<typeof common>, 'name'>> & { id?: string }
  : never
