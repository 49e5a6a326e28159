import { MultiSelect, NumberInput, Select, Stack, Switch, TagsInput, TextInput } from '@mantine/core'
import { useMemo, type ReactElement } from 'react'
import type { z } from 'zod'
import { describeParameters, type ParameterDescription } from '../../core/parameters.ts'

interface Props<Schema extends z.ZodObject> {
  schema: Schema
  /** Only what the user has set. The rest shows its default. */
  values: Partial<z.input<Schema>>
  onChange(values: Partial<z.input<Schema>>): void
  /** The parameters to show, in this order. All by default. */
  only?: readonly string[]
  disabled?: boolean
  /** The scan is a picture with no pixel size, where a millimetre stands for a pixel. */
  inPixels?: boolean
}

/** A field per parameter of a method. `schema.safeParse(values).success` tells whether it can be submitted. */
export function ParameterForm<Schema extends z.ZodObject>(props: Props<Schema>): ReactElement {
  const { schema, only, disabled, inPixels } = props
  const values: Record<string, unknown> = props.values
  const all = useMemo(() => describeParameters(schema), [schema])
  const shown = only?.flatMap((key) => all.filter((parameter) => parameter.key === key)) ?? all
  function change(key: string, value: unknown): void {
    const { [key]: _earlier, ...others } = values
    props.onChange((value === undefined ? others : { ...others, [key]: value }) as typeof props.values)
  }
  return (
    <Stack gap="xs">
      {shown.map((parameter) => {
        const value = values[parameter.key]
        const check = value === undefined ? undefined : (schema.shape[parameter.key] as z.ZodType).safeParse(value)
        return (
          <Field
            key={parameter.key}
            {...{ value, disabled }}
            parameter={inPixels ? { ...parameter, title: parameter.title.replace(/\(mm³?\)/, '(px)') } : parameter}
            error={check?.error?.issues[0].message}
            onChange={(value) => change(parameter.key, value)}
          />
        )
      })}
    </Stack>
  )
}

interface FieldProps {
  parameter: ParameterDescription
  value: unknown
  error?: string
  disabled?: boolean
  onChange(value: unknown): void
}

function Field({ parameter, value, error, disabled, onChange }: FieldProps): ReactElement {
  const { kind, title, description, defaultValue, choices } = parameter
  const common = {
    label: title,
    description: description.replace(/^./, (first) => first.toUpperCase()),
    error,
    disabled,
  }
  const placeholder = String(defaultValue ?? 'Automatic')
  const shown = value ?? defaultValue
  switch (kind) {
    case 'boolean':
      return <Switch {...common} checked={Boolean(shown)} onChange={(event) => onChange(event.currentTarget.checked)} />
    case 'choice':
      return (
        <Select
          {...common}
          data={choices}
          placeholder={placeholder}
          allowDeselect={defaultValue === undefined}
          value={(shown as string) ?? null}
          onChange={(choice) => onChange(choice ?? undefined)}
        />
      )
    case 'list': {
      const list = { ...common, size: 'xs', value: (shown as string[]) ?? [], onChange }
      return choices ? <MultiSelect {...list} data={choices} /> : <TagsInput {...list} />
    }
    case 'number':
      return (
        <NumberInput
          {...common}
          hideControls
          placeholder={placeholder}
          allowDecimal={!parameter.integer}
          defaultValue={value as number | undefined}
          onValueChange={({ floatValue }) => onChange(floatValue)}
        />
      )
    case 'text':
      return (
        <TextInput
          {...common}
          placeholder={placeholder}
          value={(value as string) ?? ''}
          onChange={(event) => onChange(event.currentTarget.value || undefined)}
        />
      )
  }
}
