import { MultiSelect, Select } from '@mantine/core'
import { useEffect, type ReactElement } from 'react'
import { useSegmentations, useStudySeries } from '../../api/library.ts'
import { segmentationName, seriesName, useIdentityHidden } from '../../shell/privacy.ts'
import { useOpenSeries } from '../../workspace/panel.ts'

export interface BrainInputs {
  channelIds: string[]
  maskId?: string
}

/** Each choice appears only when there is something to choose. */
export function Inputs({ value, onChange }: { value: BrainInputs; onChange(value: BrainInputs): void }): ReactElement {
  const series = useOpenSeries()
  const hidden = useIdentityHidden()
  const others = (useStudySeries(series.studyId).data ?? []).filter(({ id }) => id !== series.id)
  const masks = useSegmentations(series.id).data?.filter(({ origin }) => origin !== 'automatic') ?? []
  const deleted = value.maskId !== undefined && !masks.some(({ id }) => id === value.maskId)
  useEffect(() => {
    if (deleted) onChange({ ...value, maskId: undefined })
  }, [deleted, value, onChange])
  return (
    <>
      {others.length > 0 && (
        <MultiSelect
          size="xs"
          label="Other contrasts"
          placeholder={value.channelIds.length === 0 ? 'None' : undefined}
          data={others.map((other) => ({ value: other.id, label: seriesName(other, hidden) }))}
          value={value.channelIds}
          onChange={(channelIds) => onChange({ ...value, channelIds })}
        />
      )}
      {masks.length > 0 && (
        <Select
          clearable
          clearButtonProps={{ 'aria-label': 'Find the brain automatically' }}
          label="Brain mask"
          placeholder="Find automatically"
          data={masks.map((mask) => ({ value: mask.id, label: segmentationName(mask, series, hidden) }))}
          value={value.maskId ?? null}
          onChange={(maskId) => onChange({ ...value, maskId: maskId ?? undefined })}
        />
      )}
    </>
  )
}
