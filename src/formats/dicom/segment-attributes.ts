import type { Label, LabelInfo } from '../../core/volume/labels.ts'
import type { Attributes } from './attributes.ts'

const ORIGINS = ['manual', 'semiautomatic', 'automatic'] as const

export function codeIn(item: Attributes | undefined): Label['anatomy'] {
  return (
    item && {
      scheme: item.code('CodingSchemeDesignator'),
      value: item.code('CodeValue'),
      meaning: item.text('CodeMeaning'),
    }
  )
}

/** From the segments' algorithm types. A mixture is semiautomatic. */
export function originOf(types: string[]): LabelInfo['origin'] {
  const origins = ORIGINS.filter((origin) => types.includes(origin.toUpperCase()))
  return origins.length > 1 ? 'semiautomatic' : origins[0]
}

export function instanceUids(items: Attributes[]): string[] {
  return items.map((item) => item.code('ReferencedSOPInstanceUID'))
}
