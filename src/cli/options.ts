import { InvalidArgumentError, Option, type Command } from 'commander'
import { z } from 'zod'
import { describeParameters } from '../core/parameters.ts'

/** An option's parser that turns a refusal by `schema` into bad usage. */
export function parsedBy<Value>(
  schema: z.ZodType<Value>,
  convert: (text: string) => unknown = String,
): (text: string) => Value {
  return (text) => {
    const { success, data, error } = schema.safeParse(convert(text))
    if (!success) throw new InvalidArgumentError(error.issues[0].message)
    return data
  }
}

export const splitList = (text: string): string[] => text.split(',').map((item) => item.trim())

export function threadsOption(): Option {
  return new Option('--threads <n>', 'threads to use (default: all cores)').argParser(
    parsedBy(z.int().min(1).max(256), Number),
  )
}

/** A flag per parameter of a method: `biasSigmaMm` becomes `--bias-sigma-mm`. Only the flags given reach the options. */
export function addParameterOptions(command: Command, schema: z.ZodObject): Command {
  for (const { key, kind, description, choices, defaultValue } of describeParameters(schema)) {
    const flag = key.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
    const field = schema.shape[key] as z.ZodType
    if (kind === 'boolean') {
      const option = defaultValue
        ? new Option(`--no-${flag}`, `do not ${description}`)
        : new Option(`--${flag}`, description)
      command.addOption(option)
      continue
    }
    const notes = [choices?.join(', '), defaultValue !== undefined && `default: ${defaultValue}`].filter(Boolean)
    const help = notes.length > 0 ? `${description} (${notes.join('; ')})` : description
    const convert = kind === 'number' ? Number : kind === 'list' ? splitList : String
    command.option(`--${flag} <${kind === 'choice' ? 'name' : kind}>`, help, parsedBy(field, convert))
  }
  return command
}
