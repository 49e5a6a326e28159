/**
 * Work in numbered blocks that threads take in any order. A block writes only its own part of the output, and sums
 * are kept per block and added in block order, so that no result depends on the number of threads.
 * Threads find tasks by name, among the exports of `*.wasm.ts` and `*.tasks.ts`.
 */
export interface Task<Arguments> {
  readonly name: string
  run(block: number, args: Arguments, memory: WebAssembly.Memory): void
}

/** A TypeScript loop over numbered items, for `Compute.loop`. */
export interface Loop<Arguments> extends Task<{ count: number; args: Arguments }> {
  readonly itemsPerBlock: number
}

/** `run` takes the items from `start` up to `end`. A block should last some tenths of a millisecond. */
export function defineLoop<Arguments>(
  name: string,
  itemsPerBlock: number,
  run: (args: Arguments, start: number, end: number) => void,
): Loop<Arguments> {
  return {
    name,
    itemsPerBlock,
    run: (block, { count, args }) => run(args, block * itemsPerBlock, Math.min(count, (block + 1) * itemsPerBlock)),
  }
}

interface KernelModule {
  name: string
  base64: string
  instances?: WeakMap<WebAssembly.Memory, WebAssembly.Exports>
}

/** The task that calls a WebAssembly function, with each array passed as its address. */
export function kernelTask<Arguments>(module: KernelModule, name: string, order: (keyof Arguments)[]): Task<Arguments> {
  return {
    name: `${module.name}/${name}`,
    run(block, args, memory) {
      const kernel = instantiate(module, memory)[name] as (...values: unknown[]) => void
      kernel(block, ...order.map((key) => (ArrayBuffer.isView(args[key]) ? args[key].byteOffset : args[key])))
    },
  }
}

function instantiate(module: KernelModule, memory: WebAssembly.Memory): WebAssembly.Exports {
  module.instances ??= new WeakMap()
  let exports = module.instances.get(memory)
  if (!exports) {
    const bytes = Uint8Array.from(atob(module.base64), (character) => character.charCodeAt(0))
    exports = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } }).exports
    module.instances.set(memory, exports)
  }
  return exports
}
