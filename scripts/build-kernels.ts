// Compiles each src/core/kernels/NAME.as.ts to NAME.wasm.ts: its WebAssembly, and a typed task per exported function.
import { createHash } from 'node:crypto'
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'

const FOLDER = 'src/core/kernels'
const OPTIONS =
  '-O3 --disableWarning 112 --noAssert --runtime stub --use abort= --enable simd,threads --importMemory --noExportMemory ' +
  '--sharedMemory --initialMemory 1 --maximumMemory 65536 --outFile wasm --textFile wat'
const ARRAY_OF_POINTER: Record<string, string> = {
  Bytes: 'Uint8Array',
  Shorts: 'Uint16Array',
  Ints: 'Int32Array',
  Floats: 'Float32Array',
  Doubles: 'Float64Array',
}

async function compile(path: string): Promise<string> {
  const { default: asc } = await import('assemblyscript/asc')
  const output = new Map<string, string | Uint8Array>()
  const { error, stderr } = await asc.main([path, ...OPTIONS.split(' ')], {
    writeFile: (name, content) => void output.set(name, content),
  })
  if (error) throw new Error(`${path}: ${error.message}\n${stderr.toString()}`)
  if (String(output.get('wat')).includes('(data ')) {
    throw new Error(
      `${path} has static data (a table, a string or Math.*), but its memory is shared with other kernels`,
    )
  }
  return Buffer.from(output.get('wasm')!).toString('base64')
}

function taskDeclarations(source: string): string[] {
  const signatures = source.replaceAll(/\/\/.*|\/\*[^]*?\*\//g, '').matchAll(/export function (\w+)\(([^)]*)\)/g)
  return Array.from(signatures, ([, name, list]) => {
    // The first parameter is the block number.
    const parameters = [...list.matchAll(/(\w+): (\w+)/g)].slice(1)
    const types = parameters.map(([, key, type]) => `${key}: ${ARRAY_OF_POINTER[type] ?? 'number'}`)
    const order = JSON.stringify(parameters.map(([, key]) => key))
    return `export const ${name} = kernelTask<{ ${types.join('; ')} }>(module, '${name}', ${order})`
  })
}

const included = [import.meta.filename, ...globSync(`${FOLDER}/include/*`).sort()].map((path) => readFileSync(path))
for (const stale of globSync(`${FOLDER}/*.wasm.ts`)) if (!existsSync(stale.replace('.wasm.', '.as.'))) rmSync(stale)
for (const path of globSync(`${FOLDER}/*.as.ts`)) {
  const source = readFileSync(path, 'utf8')
  const target = path.replace('.as.', '.wasm.')
  const stamp = `// Generated: ${createHash('sha256').update(source).update(Buffer.concat(included)).digest('hex')}`
  if (existsSync(target) && readFileSync(target, 'utf8').startsWith(stamp)) continue
  const lines = [
    stamp,
    `import { kernelTask } from '../compute/task.ts'`,
    `const module = { name: '${basename(path, '.as.ts')}', base64: '${await compile(path)}' }`,
    ...taskDeclarations(source),
  ]
  writeFileSync(target, lines.join('\n') + '\n')
}
