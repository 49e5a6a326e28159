import { SegmentedControl, Stack } from '@mantine/core'
import { IconFocus2 } from '@tabler/icons-react'
import { useState, type ReactElement } from 'react'
import { create } from 'zustand'
import type { ModelSummary } from '../../../core/lesion/model.ts'
import { useSegmentations } from '../../api/library.ts'
import { useModels } from '../../api/models.ts'
import { useActiveSegmentation, useListedSegmentations, useOpenSeries, type Workflow } from '../../workspace/panel.ts'
import { useGapConsent } from '../../workspace/use-gap-consent.tsx'
import { contrastOf, holdsStrokes, isRegion } from './choices.ts'
import { FromModel } from './FromModel.tsx'
import { FromStrokes } from './FromStrokes.tsx'
import { Result } from './Result.tsx'
import { SegmentationSelect } from './Selects.tsx'

const WAYS = [
  { value: 'strokes', label: 'From strokes' },
  { value: 'model', label: 'From a model' },
]

/** A model is applied to one scan after another. */
const useLastChoice = create<{ way?: string; modelId?: string | null }>(() => ({}))

function LesionPanel(): ReactElement {
  const series = useOpenSeries()
  const [chosenMask, setMask] = useState<string | null>()
  const { data: models = [] } = useModels('lesion')
  const { way = models.length > 0 ? 'model' : 'strokes', modelId } = useLastChoice()
  const model = models.find(({ id }) => id === modelId) ?? models.at(-1)
  const { acceptGaps, blocked, field } = useGapConsent({ channels: true })
  const segmentations = useListedSegmentations().filter((one) => !holdsStrokes(one))
  const own = useSegmentations(series.id).data ?? []
  const active = useActiveSegmentation()
  // A model that learnt within masks finds false lesions outside one. Another series' may be another person's.
  const wantsMask = way === 'model' && chosenMask === undefined && (model?.summary as ModelSummary | undefined)?.masked
  const mask = wantsMask ? own.findLast(isRegion) : segmentations.find(({ id }) => id === chosenMask)
  const options = { maskId: mask?.id, acceptGaps }
  const scanFields = (
    <>
      <SegmentationSelect
        label="Search within"
        placeholder="The whole scan"
        clearable
        {...{ series, segmentations }}
        value={options.maskId}
        onChange={(id) => setMask(id ?? null)}
      />
      {field}
    </>
  )
  return (
    <Stack gap="sm">
      <SegmentedControl
        aria-label="How to find lesions"
        fullWidth
        data={WAYS}
        value={way}
        onChange={(way) => useLastChoice.setState({ way })}
      />
      {way === 'strokes' ? (
        <FromStrokes {...{ series, options, scanFields, blocked }} />
      ) : (
        <FromModel
          {...{ series, options, scanFields, blocked, model }}
          onModel={(modelId) => useLastChoice.setState({ modelId })}
        />
      )}
      {active && <Result key={active.id} series={series} segmentation={active} />}
    </Stack>
  )
}

export default {
  title: 'Lesion',
  icon: IconFocus2,
  Panel: LesionPanel,
  suits: (series) => ['flair', 'ct', 'us'].includes(contrastOf(series) ?? '') || series.grid.dimensions.includes(1),
} satisfies Workflow
