import { mkdtemp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../core/errors.ts'
import { progressWithin, type ReportProgress } from '../../core/progress.ts'
import { writeNifti } from '../../formats/nifti/write.ts'
import type { ScanSource } from '../../formats/read.ts'
import type { Library } from '../../library/library.ts'
import { addModel, modelPath, type ModelFacts } from '../../library/models.ts'
import type { Model, Segmentation } from '../../library/records.ts'
import { addResult, readLabels } from '../../library/segmentations.ts'
import { imagePath } from '../../library/series.ts'
import type { Job, RequestOf, ResultOf } from '../../native-worker/job.ts'
import { inAppTerms } from '../wording.ts'
import type { RunOrder } from './lane.ts'

/** What a piece of work is handed: library items as files, a solver to run jobs on them, and a way to keep results. */
export class LibraryJob {
  readonly report: ReportProgress
  readonly signal: AbortSignal
  readonly #library: Library
  readonly #runOrder: RunOrder
  readonly #names = new Map<string, string>()
  #scratch?: Promise<string>

  constructor(library: Library, runOrder: RunOrder, report: ReportProgress, signal: AbortSignal) {
    this.#library = library
    this.#runOrder = runOrder
    this.report = report
    this.signal = signal
  }

  /** Runs `native-worker/jobs/<name>.ts`, whose progress fills the part of the bar between `from` and `to`. */
  async run<J extends Job>(
    name: J['name'],
    request: RequestOf<J>,
    from = 0,
    to = 1,
    limitMinutes?: number,
  ): Promise<ResultOf<J>> {
    try {
      return (await this.#runOrder(
        { job: name, request },
        progressWithin(this.report, from, to),
        limitMinutes,
      )) as ResultOf<J>
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      // A job blames files, and the paths of the library's own mean nothing to the user.
      const message = this.#names.entries().reduce((text, [path, name]) => text.replaceAll(path, name), error.message)
      throw new InputError(inAppTerms(message.replace(/^the /, 'The ')))
    }
  }

  /** A new empty folder, removed when the work ends. */
  async folder(): Promise<string> {
    this.#scratch ??= this.#library.workFolder()
    return mkdtemp(join(await this.#scratch, 'part-'))
  }

  async image(seriesId: string): Promise<ScanSource> {
    return { path: this.#called('the scan', await imagePath(this.#library, this.#library.get('series', seriesId))) }
  }

  /** `image` for a scan that is to be segmented: with its modality, and refused across a gap without consent. */
  async scan(seriesId: string, acceptGaps = false): Promise<{ image: ScanSource; modality?: string }> {
    const { gaps, modality } = this.#library.get('series', seriesId)
    if (gaps.length > 0 && !acceptGaps) {
      throw new InputError(`${gaps.join(' ')} Segmenting across a gap needs your consent.`)
    }
    return { image: await this.image(seriesId), modality }
  }

  /** A segmentation as it now stands, with its label table. Later edits do not reach the file. */
  async labels(segmentationId: string): Promise<ScanSource> {
    const path = join(await this.folder(), 'labels.nii')
    await writeNifti(path, await readLabels(this.#library, segmentationId))
    return { path: this.#called('the segmentation', path) }
  }

  /** The path of a stored model's file. */
  async model(modelId: string): Promise<string> {
    return this.#called('the model', await modelPath(this.#library, this.#library.get('model', modelId)))
  }

  /** Keeps a `folder()` holding `labels.nii.gz`, and any `run.json` and maps, as an automatic segmentation. */
  storeSegmentation(seriesId: string, folder: string, name?: string): Promise<Segmentation> {
    this.signal.throwIfAborted()
    return addResult(this.#library, seriesId, folder, name)
  }

  /** Keeps a copy of a model file, which the caller has trained or checked. */
  async storeModel(path: string, facts: ModelFacts): Promise<Model> {
    this.signal.throwIfAborted()
    return addModel(this.#library, await this.folder(), path, facts)
  }

  #called(name: string, path: string): string {
    this.#names.set(path, name)
    return path
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#scratch?.then((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })).catch(() => {})
  }
}
