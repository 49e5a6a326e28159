import { InputError } from '../errors.ts'
import { clear, duplicate, toFloats } from '../kernels/arrays.wasm.ts'
import { awaitBatch, newBatch, workOn, type Batch } from './batch.ts'
import type { Loop, Task } from './task.ts'

type NumberArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array

interface ArrayType<Values> {
  new (length: number): Values
  readonly BYTES_PER_ELEMENT: number
}

const PAGE_BYTES = 65536
const MAX_PAGES = 65536
/** Arrays start on a cache line and have one to spare, so that a vector may be read across either end. */
const LINE_BYTES = 64
/** Longer arrays are cleared and copied on all threads, which then also share the cost of touching new pages. */
const PER_BLOCK = 1 << 18

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength)

const typeOf = <Values extends NumberArray>(values: Values): ArrayType<Values> =>
  values.constructor as unknown as ArrayType<Values>

const isNarrow = (values: unknown): values is Uint8Array | Int16Array | Uint16Array =>
  values instanceof Uint8Array || values instanceof Int16Array || values instanceof Uint16Array

/** A job that needs less memory than this is done before another thread could start. */
const SMALL_JOB_BYTES = 8 * 2 ** 20

/** Hands a batch to another thread. */
type Helper = (batch: Batch) => void

/** One WebAssembly memory, and the threads that work in it. With no helpers it runs on the calling thread alone. */
export class Compute {
  readonly memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true })
  readonly #startHelpers: (memory: WebAssembly.Memory) => Helper[]
  #helpers?: Helper[]
  /** Growing the memory gives it a new buffer object; views of the earlier ones stay valid. */
  readonly #buffers = new WeakSet<ArrayBufferLike>()
  #top = LINE_BYTES

  constructor(startHelpers: (memory: WebAssembly.Memory) => Helper[] = () => []) {
    this.#startHelpers = startHelpers
  }

  /** They start by themselves once much memory is in use. A job that computes long in little memory asks for them. */
  startThreads(): void {
    this.#helpers ??= this.#startHelpers(this.memory)
  }

  /** Zeros that tasks can use. They last until the enclosing `scratch` returns. */
  allocate<Values extends NumberArray>(type: ArrayType<Values>, length: number): Values {
    const values = this.reserve(type, length)
    // New pages are cleared too: one that is read before it is written faults twice, and interrupts every thread.
    this.clear(values)
    return values
  }

  clear(values: NumberArray): void {
    this.overArray(clear, values.byteLength, { target: bytesOf(values) })
  }

  /** `allocate` with the type of `values`. */
  allocateLike<Values extends NumberArray>(values: Values, length: number): Values {
    return this.allocate(typeOf(values), length)
  }

  /** `allocate` without the zeros, for an array that is about to be written in full. */
  reserve<Values extends NumberArray>(type: ArrayType<Values>, length: number): Values {
    const start = this.#top
    const end = start + (Math.ceil((length * type.BYTES_PER_ELEMENT) / LINE_BYTES) + 1) * LINE_BYTES
    if (end > MAX_PAGES * PAGE_BYTES)
      throw new InputError('the job needs more than the 4 GB that the solver can address')
    const pages = this.memory.buffer.byteLength / PAGE_BYTES
    // Each growth interrupts every thread, and untouched pages cost nothing, so grow generously.
    if (end > pages * PAGE_BYTES) this.memory.grow(Math.min(MAX_PAGES, Math.ceil((2 * end) / PAGE_BYTES) + 512) - pages)
    const { buffer } = this.memory
    this.#buffers.add(buffer)
    // Kernels read into the spare line, and count on finding numbers there.
    new Uint8Array(buffer, start + length * type.BYTES_PER_ELEMENT, end - start - length * type.BYTES_PER_ELEMENT).fill(
      0,
    )
    this.#top = end
    if (end > SMALL_JOB_BYTES) this.startThreads()
    return Reflect.construct(type, [buffer, start, length])
  }

  /** A copy of `values` that tasks can use, converted to `type`. */
  copy<Values extends NumberArray>(type: ArrayType<Values>, values: ArrayLike<number>): Values {
    return this.write(this.reserve(type, values.length), values)
  }

  /** Sets `target`, which is in this memory, to as many `values`. */
  write<Values extends NumberArray>(target: Values, values: ArrayLike<number>): Values {
    if (values.length > PER_BLOCK && target instanceof Float32Array && isNarrow(values)) {
      const [width, signed] = [values.BYTES_PER_ELEMENT, Number(values instanceof Int16Array)]
      this.scratch(() =>
        this.overArray(toFloats, values.length, {
          source: bytesOf(this.shared(values)),
          width,
          signed,
          target,
        }),
      )
    } else if (this.holds(typeOf(target), values)) {
      this.overArray(duplicate, values.byteLength, { source: bytesOf(values), target: bytesOf(target) })
    } else target.set(values)
    return target
  }

  /** Whether tasks can use `values` as they are, as an array of `type`. */
  holds<Values extends NumberArray>(type: ArrayType<Values>, values: unknown): values is Values {
    return values instanceof type && this.#buffers.has(values.buffer)
  }

  /** Like `copy`, for values that are only read: those already in this memory are not copied again. */
  share<Values extends NumberArray>(type: ArrayType<Values>, values: ArrayLike<number>): Values {
    return this.holds(type, values) ? values : this.copy(type, values)
  }

  /** `share`, keeping the type. */
  shared<Values extends NumberArray>(values: Values): Values {
    return this.share(typeOf(values), values)
  }

  /** The volume with its voxels `shared`. */
  shareVolume<Whole extends { voxels: NumberArray }>(volume: Whole): Whole {
    return { ...volume, voxels: this.shared(volume.voxels) }
  }

  /** Runs `work`, then frees all that it allocated. Allocate results beforehand, or return a `slice()` of them. */
  scratch<Result>(work: () => Result): Result {
    const top = this.#top
    try {
      return work()
    } finally {
      this.#top = top
    }
  }

  /** `scratch` that frees nothing if the result is `wanted`, and otherwise gives no result. */
  keepIf<Result>(work: () => Result, wanted: (result: Result) => boolean): Result | undefined {
    const top = this.#top
    const result = work()
    if (wanted(result)) return result
    this.#top = top
    return undefined
  }

  /** `scratch` for work that awaits. Nothing else may allocate until it is done. */
  async scratchAsync<Result>(work: () => Promise<Result>): Promise<Result> {
    const top = this.#top
    return work().finally(() => (this.#top = top))
  }

  /** Runs blocks 0 to `blockCount` - 1 of a task on all threads, and returns when they are done. */
  run<Arguments>(task: Task<Arguments>, blockCount: number, args: NoInfer<Arguments>): void {
    this.#checkShared(args, task.name)
    const batch = newBatch(task.name, args, blockCount)
    for (const send of this.#helpers?.slice(0, Math.max(0, blockCount - 1)) ?? []) send(batch)
    awaitBatch(batch, workOn(batch, task, this.memory))
  }

  /** Runs a loop over items 0 to `count` - 1 on all threads. */
  loop<Arguments>(loop: Loop<Arguments>, count: number, args: NoInfer<Arguments>): void {
    this.run(loop, Math.ceil(count / loop.itemsPerBlock), { count, args })
  }

  /** Runs a kernel of `arrays.as.ts` on `length` elements. */
  overArray<Arguments>(
    task: Task<Arguments & { length: number; perBlock: number }>,
    length: number,
    args: Arguments,
  ): void {
    this.run(task, Math.ceil(length / PER_BLOCK), { ...args, length, perBlock: PER_BLOCK })
  }

  /** Any other array would reach a thread as a copy, and a kernel as a wrong address. */
  #checkShared(value: unknown, path: string): void {
    if (ArrayBuffer.isView(value)) {
      if (!this.#buffers.has(value.buffer)) throw new Error(`${path} is not in the solver's memory`)
    } else if (typeof value === 'object' && value !== null) {
      for (const [key, part] of Object.entries(value)) this.#checkShared(part, `${path}.${key}`)
    }
  }
}
