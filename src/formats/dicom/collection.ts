import { inNaturalOrder } from '../../core/natural-order.ts'
import type { Grid } from '../../core/volume/volume.ts'
import type { InputFile } from '../input/file.ts'
import { NotAnImage } from '../input/reasons.ts'
import type { DicomHeaders, DicomImageReference, FoundScan } from '../scan.ts'
import type { Attributes, Key } from './attributes.ts'
import { readHeaders, seriesName } from './headers.ts'
import { layOut } from './layout.ts'
import { parseDicomFile, type DicomFile } from './parse.ts'
import { pixelElement } from './pixels.ts'
import { bestReferenced } from './references.ts'
import { slicesOf, type Slice } from './slices.ts'
import { noteMixedOrientations, stacksOf, type Stack } from './stacks.ts'
import { isImageClass, kindWithoutImage, SOP_CLASS } from './uids.ts'
import { loadStack } from './volume.ts'

type FoundImage = FoundScan & { grid: Grid }

interface Series {
  headers: DicomHeaders
  modality: string
  slices: Slice[][]
}

/** Anonymisers sometimes give different series, even of different patients, the same UID. */
const SERIES_IDENTITY: Key[] = [
  'PatientID',
  'PatientName',
  'StudyInstanceUID',
  'SeriesInstanceUID',
  'SeriesNumber',
  'Modality',
]

/** Gathers the DICOM files of an input, in any order, and makes volumes of them. */
export class DicomCollection {
  readonly #series = new Map<string, Series>()
  readonly #seen = new Set<string>()
  readonly #segmentations: FoundScan[] = []

  async add(input: InputFile): Promise<void> {
    const file = await parseDicomFile(input)
    const { sopClassUid } = file
    if (sopClassUid === SOP_CLASS.rtStructureSet) {
      this.#segmentations.push(...(await import('./rtstruct.ts')).findStructures(file))
    } else if (sopClassUid === SOP_CLASS.segmentation || sopClassUid === SOP_CLASS.labelMapSegmentation) {
      this.#segmentations.push(...(await (await import('./seg.ts')).findSegments(file)))
    } else if (sopClassUid !== SOP_CLASS.directory) this.#addImage(file)
  }

  #addImage(file: DicomFile): void {
    const { attributes, sopClassUid, body } = file
    if (!pixelElement(attributes)) {
      const kind =
        kindWithoutImage(sopClassUid) ?? (isImageClass(sopClassUid) || !sopClassUid ? undefined : 'DICOM object')
      if (kind) throw new NotAnImage(`holds no image (${kind})`, kind)
    }
    const slices = slicesOf(file)
    const key = SERIES_IDENTITY.map((tag) => attributes.code(tag)).join('\n')
    this.#refuseCopy(key, slices[0], body.size)
    this.#seriesFor(key, attributes).slices.push(slices)
  }

  /** Anonymisers also repeat an image's UID, so a copy has to match in more than that. */
  #refuseCopy(series: string, { image, plane, order, traits }: Slice, size: number): void {
    const identity = [series, image.sopInstanceUid, size, plane.positionLps, order, traits.echoMs, traits.type].join()
    if (image.sopInstanceUid && this.#seen.has(identity)) throw new NotAnImage('is a second copy of another file')
    this.#seen.add(identity)
  }

  #seriesFor(key: string, attributes: Attributes): Series {
    if (!this.#series.has(key)) {
      this.#series.set(key, { headers: readHeaders(attributes), modality: attributes.code('Modality'), slices: [] })
    }
    return this.#series.get(key)!
  }

  scans(): FoundScan[] {
    const stacks = [...this.#series.values()]
      .sort(({ headers: a }, { headers: b }) => inNaturalOrder(listingKey(a), listingKey(b)))
      .flatMap((series) => stacksOf(series.slices.flat(), series.modality).map((stack) => ({ series, stack })))
    for (const [uid, siblings] of Map.groupBy(stacks, ({ series }) => series.headers.seriesUid)) {
      if (uid) noteMixedOrientations(siblings.map(({ stack }) => stack))
    }
    const images = stacks.map(({ series, stack }) => scanOf(series, stack))
    return [...images, ...this.#segmentations.map((segmentation) => onItsImage(segmentation, images))]
  }
}

/** Unless it is given another grid, a segmentation is read for the image that came with it. */
function onItsImage(segmentation: FoundScan, images: FoundImage[]): FoundScan {
  const match = bestReferenced(segmentation.refersTo!, images)
  if (!match) return segmentation
  return {
    ...segmentation,
    async load(onto) {
      if (onto) return segmentation.load(onto)
      const scan = await segmentation.load(match.image.grid)
      return { ...scan, warnings: [...match.warnings, ...scan.warnings] }
    },
  }
}

function listingKey({ patientId, studyDate, studyUid, seriesNumber, seriesUid }: DicomHeaders): string {
  return [patientId, studyDate, studyUid, seriesNumber, seriesUid].join(' ')
}

function scanOf({ headers, modality }: Series, stack: Stack): FoundImage {
  const [{ image }] = stack.slices
  const { grid } = layOut(stack.slices)
  return {
    name: [seriesName(headers), ...stack.names].join('-'),
    description: stack.descriptions.join(', ') || undefined,
    purpose: stack.localiser ? 'localiser' : undefined,
    path: image.path,
    grid,
    dimensions: grid.dimensions,
    modality: modality || undefined,
    dicom: { ...headers, images: stack.slices.map(referenceTo) },
    load: () => loadStack(stack),
  }
}

function referenceTo({ image: { sopClassUid, sopInstanceUid, pixels }, frame, plane }: Slice): DicomImageReference {
  return { sopClassUid, sopInstanceUid, ...(pixels.frames > 1 && { frame: frame + 1 }), positionLps: plane.positionLps }
}
