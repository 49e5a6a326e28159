import { Select, type SelectProps } from '@mantine/core'
import type { ReactElement } from 'react'
import type { Segmentation, SeriesRow } from '../../api/library.ts'
import { segmentationName, seriesName, useIdentityHidden } from '../../shell/privacy.ts'

export type ListedSeries = Omit<SeriesRow, 'segmentations'>

interface Props extends Pick<SelectProps, 'label' | 'aria-label' | 'placeholder' | 'clearable' | 'error'> {
  value?: string
  onChange(id: string | undefined): void
}

function IdSelect({ value, onChange, ...props }: Props & Pick<SelectProps, 'data'>): ReactElement {
  return (
    <Select
      {...props}
      allowDeselect={props.clearable ?? false}
      clearButtonProps={{ 'aria-label': 'Clear' }}
      value={value ?? null}
      onChange={(id) => onChange(id ?? undefined)}
    />
  )
}

export function SeriesSelect({ choices, ...props }: Props & { choices: readonly ListedSeries[] }): ReactElement {
  const hidden = useIdentityHidden()
  return (
    <IdSelect
      placeholder="Choose a series"
      {...props}
      data={choices.map((series) => ({ value: series.id, label: seriesName(series, hidden) }))}
    />
  )
}

export function SegmentationSelect({
  series,
  segmentations,
  ...props
}: Props & { series: ListedSeries; segmentations: readonly Segmentation[] }): ReactElement {
  const hidden = useIdentityHidden()
  return (
    <IdSelect
      {...props}
      data={segmentations.map((own) => ({ value: own.id, label: segmentationName(own, series, hidden) }))}
    />
  )
}
