import { Checkbox, RangeSlider, SegmentedControl, Slider } from '@mantine/core'
import type { ReactNode } from 'react'
import { ramp } from '../../../core/numbers.ts'
import { lengthUnit } from '../../shell/units.ts'
import { NumberField } from '../NumberField.tsx'
import { isEditTool, prefer, update, usePreferences, useWorkspace } from '../store.ts'
import { BRUSH_RANGE_MM } from './shortcuts.ts'

export function ToolOptions(): ReactNode {
  const tool = useWorkspace((state) => state.tool)
  const erasing = useWorkspace((state) => state.erasing)
  const keepIsland = useWorkspace((state) => state.keepIsland)
  const overOthers = usePreferences((state) => state.overOthers)
  if (!isEditTool(tool)) return null
  if (tool === 'islands') {
    return (
      <Either
        name="Island"
        options={['Remove it', 'Keep only it']}
        second={keepIsland}
        onChange={(keep) => update({ keepIsland: keep })}
      />
    )
  }
  const stamps = tool === 'polygon' || tool === 'fill'
  return (
    <>
      {stamps ? (
        <Either
          name="Effect"
          options={['Paint', 'Erase']}
          second={erasing}
          onChange={(erase) => update({ erasing: erase })}
        />
      ) : (
        <BrushOptions compact={tool === 'threshold'} />
      )}
      {tool === 'threshold' && <ThresholdRange />}
      <Checkbox
        size="xs"
        flex="none"
        label={tool === 'eraser' || (stamps && erasing) ? 'Other labels too' : 'Over other labels'}
        checked={overOthers}
        onChange={({ target }) => prefer({ overOthers: target.checked })}
      />
    </>
  )
}

interface EitherProps {
  name: string
  options: [string, string]
  second: boolean
  onChange(second: boolean): void
}

function Either({ name, options, second, onChange }: EitherProps): ReactNode {
  return (
    <SegmentedControl
      size="xs"
      flex="none"
      aria-label={name}
      data={options}
      value={options[Number(second)]}
      onChange={(value) => onChange(value === options[1])}
    />
  )
}

function BrushOptions({ compact }: { compact: boolean }): ReactNode {
  const { brushMm, ball } = usePreferences()
  const unit = useWorkspace((state) => lengthUnit(state.series))
  const flat = useWorkspace((state) => state.planes.length === 1)
  const [min, max] = BRUSH_RANGE_MM
  return (
    <>
      {!flat && (
        <Either name="Brush shape" options={['2D', '3D']} second={ball} onChange={(next) => prefer({ ball: next })} />
      )}
      {!compact && (
        <Slider
          w="7rem"
          size="xs"
          label={null}
          thumbLabel="Brush size"
          min={Math.log2(min)}
          max={Math.log2(max)}
          step={0.1}
          value={Math.log2(brushMm)}
          onChange={(power) => prefer({ brushMm: Number((2 ** power).toPrecision(2)) })}
        />
      )}
      <NumberField
        w="4.2rem"
        flex="none"
        aria-label="Brush diameter"
        suffix={` ${unit}`}
        {...{ min, max }}
        value={brushMm}
        onChange={(value) => prefer({ brushMm: value })}
      />
    </>
  )
}

/** The slider spans the window. At either end it is open, and takes in all that is shown black or white. */
function ThresholdRange(): ReactNode {
  const [low, high] = useWorkspace((state) => state.range)
  const { lower, upper } = useWorkspace((state) => state.window)
  const percentOf = (value: number): number => 100 * ramp(value, lower, upper)
  const valueOf = (percent: number): number => lower + (percent / 100) * (upper - lower)
  return (
    <>
      <NumberField
        w="3.8rem"
        aria-label="Lowest value"
        placeholder="any"
        value={low}
        onChange={(value) => update({ range: [value, high] })}
      />
      <RangeSlider
        flex="0 1 12rem"
        miw="3.5rem"
        size="xs"
        label={null}
        minRange={1}
        thumbFromLabel="From"
        thumbToLabel="To"
        value={[percentOf(low), percentOf(high)]}
        onChange={([from, to]) =>
          update({ range: [from > 0 ? valueOf(from) : -Infinity, to < 100 ? valueOf(to) : Infinity] })
        }
      />
      <NumberField
        w="3.8rem"
        aria-label="Highest value"
        placeholder="any"
        value={high}
        onChange={(value) => update({ range: [low, value] })}
      />
    </>
  )
}
