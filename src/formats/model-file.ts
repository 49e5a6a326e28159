import { readFile } from 'node:fs/promises'
import { promisify } from 'node:util'
import { gunzip, gzip } from 'node:zlib'
import { z } from 'zod'
import { InputError } from '../core/errors.ts'
import { writeFileAtomically } from './atomic-file.ts'

/** One kind of model. Its file is gzipped JSON, with each typed array as `{ "$Float32Array": base64 }`. */
export interface ModelFormat<Model> {
  kind: string
  /** Raise it with any change to the schema, and keep reading the earlier ones. */
  version: number
  schema: z.ZodType<Model>
}

const MAX_UNPACKED_BYTES = 2 ** 28
const ARRAY_TYPES = [
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
]
const envelopeSchema = z.object({ laminaModel: z.string(), formatVersion: z.int(), model: z.unknown() })

export async function writeModelFile<Model>(path: string, format: ModelFormat<Model>, model: Model): Promise<void> {
  const json = JSON.stringify({ laminaModel: format.kind, formatVersion: format.version, model }, (_, value) =>
    ArrayBuffer.isView(value)
      ? {
          [`$${value.constructor.name}`]: Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString(
            'base64',
          ),
        }
      : value,
  )
  await writeFileAtomically(path, await promisify(gzip)(json))
}

export async function readModelFile<Model>(path: string, format: ModelFormat<Model>): Promise<Model> {
  const { laminaModel, formatVersion, model } = await readEnvelope(path)
  if (laminaModel !== format.kind)
    throw new InputError(`${path}: it is a ${laminaModel} model, not a ${format.kind} model`)
  if (formatVersion > format.version) throw new InputError(`${path}: the model was made by a newer version of Lamina`)
  const { success, data, error } = format.schema.safeParse(model)
  if (success) return data
  throw new InputError(`${path}: the model is damaged (${error.issues[0].path.join('.')}: ${error.issues[0].message})`)
}

async function readEnvelope(path: string): Promise<z.infer<typeof envelopeSchema>> {
  const stored = await readFile(path)
  try {
    const json = await promisify(gunzip)(stored, { maxOutputLength: MAX_UNPACKED_BYTES })
    return envelopeSchema.parse(JSON.parse(json.toString(), reviveArray))
  } catch {
    throw new InputError(`${path}: it is not a Lamina model, or is damaged`)
  }
}

function reviveArray(_: string, value: Record<string, string> | null): unknown {
  const type = typeof value === 'object' && value !== null && ARRAY_TYPES.find(({ name }) => `$${name}` in value)
  return type ? Reflect.construct(type, [new Uint8Array(Buffer.from(value[`$${type.name}`], 'base64')).buffer]) : value
}
