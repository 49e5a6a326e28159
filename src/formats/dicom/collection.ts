import type { InputFile } from '../input/file.ts'
import { NotAnImage } from '../input/reasons.ts'
import type { DicomHeaders, DicomImageReference, FoundScan } from '../scan.ts'
import type { Attributes, Key } from './attributes.ts'
import { readHeaders, seriesName } from './headers.ts'
import { layOut } from './layout.ts'
import { parseDicomFile } from './parse.ts'
import { pixelElement } from './pixels.ts'
import { slicesOf, type Slice } from './slices.ts'
import { stacksOf, type Stack } from './stacks.ts'
import { isImageClass, kindWithoutImage } from './uids.ts'
import { loadStack } from './volume.ts'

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

  async add(input: InputFile): Promise<void> {
    const file = await parseDicomFile(input)
    const { attributes, sopClassUid } = file
    if (!pixelElement(attributes)) {
      const kind =
        kindWithoutImage(sopClassUid) ?? (isImageClass(sopClassUid) || !sopClassUid ? undefined : 'DICOM object')
      if (kind) throw new NotAnImage(`holds no image (${kind})`, kind)
    }
    const slices = slicesOf(file)
    const key = SERIES_IDENTITY.map((tag) => attributes.code(tag)).join('\n')
    this.#refuseCopy(key, slices[0], input.size)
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
    return [...this.#series.values()]
      .sort(({ headers: a }, { headers: b }) => listingKey(a).localeCompare(listingKey(b), 'en', { numeric: true }))
      .flatMap((series) => stacksOf(series.slices.flat(), series.modality).map((stack) => scanOf(series, stack)))
  }
}

function listingKey({ patientId, studyDate, studyUid, seriesNumber, seriesUid }: DicomHeaders): string {
  return [patientId, studyDate, studyUid, seriesNumber, seriesUid].join(' ')
}

function scanOf({ headers, modality }: Series, stack: Stack): FoundScan {
  const [{ image, columns, rows }] = stack.slices
  return {
    name: [seriesName(headers), ...stack.names].join('-'),
    description: stack.descriptions.join(', ') || undefined,
    purpose: stack.localiser ? 'localiser' : undefined,
    path: image.path,
    dimensions: layOut(stack.slices, columns, rows).grid.dimensions,
    modality: modality || undefined,
    dicom: { ...headers, images: stack.slices.map(referenceTo) },
    load: () => loadStack(stack),
  }
}

function referenceTo({ image: { sopClassUid, sopInstanceUid, pixels }, frame, plane }: Slice): DicomImageReference {
  return { sopClassUid, sopInstanceUid, ...(pixels.frames > 1 && { frame: frame + 1 }), positionLps: plane.positionLps }
}
