import { InputError } from '../../core/errors.ts'
import { TISSUE } from '../../core/volume/anatomy-codes.ts'
import { colourOf } from '../../core/volume/colour.ts'
import { neutralLabel, type Label } from '../../core/volume/labels.ts'

/** A label from whatever a file says of it. `rgb` runs from 0 to 255. */
export function labelFrom(
  value: number | undefined,
  name: string,
  rgb: readonly number[],
  anatomy?: Label['anatomy'],
): Label {
  if (value === undefined || !Number.isInteger(value) || value < 1 || value > 65535) {
    throw new InputError(`numbers a segment ${value}, but labels are whole numbers from 1 to 65535`)
  }
  const neutral = neutralLabel(value)
  return {
    value,
    name: name || neutral.name,
    colour: rgb.length === 3 ? colourOf(rgb) : neutral.colour,
    ...(anatomy?.value && anatomy.value !== TISSUE.value && { anatomy }),
  }
}
