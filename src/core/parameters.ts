import { z } from 'zod'

/** One parameter of a method, as a flag, a form field or a line of reference shows it. */
export interface ParameterDescription {
  key: string
  kind: 'number' | 'boolean' | 'choice' | 'list' | 'text'
  title: string
  /** In lower case; for a switch, what it does when on, starting with a verb. */
  description: string
  defaultValue?: unknown
  choices?: string[]
  minimum?: number
  maximum?: number
  integer: boolean
}

/** Reads a method's schema, whose fields carry `.meta({ title, description })`. */
export function describeParameters(schema: z.ZodObject): ParameterDescription[] {
  const fields = z.toJSONSchema(schema, { io: 'input' }).properties as Record<string, z.core.JSONSchema.JSONSchema>
  return Object.entries(fields).map(([key, field]) => {
    const choices = (field.enum ?? (field.items as z.core.JSONSchema.JSONSchema | undefined)?.enum) as
      string[] | undefined
    const kinds = { array: 'list', boolean: 'boolean', string: choices ? 'choice' : 'text' } as const
    return {
      key,
      kind: kinds[field.type as keyof typeof kinds] ?? 'number',
      title: field.title ?? key,
      description: field.description ?? '',
      defaultValue: field.default,
      choices,
      minimum: field.minimum,
      maximum: field.maximum,
      integer: field.type === 'integer',
    }
  })
}
