import { Checkbox, SegmentedControl, Stack } from '@mantine/core'
import { IconFocus2 } from '@tabler/icons-react'
import { useState, type ReactElement } from 'react'
import { useStudySeries, type Series } from '../../api/library.ts'
import { useActiveSegmentation, useOpenSeries, type Workflow } from '../../workspace/panel.ts'
import { contrastOf, holdsStrokes } from './choices.ts'
import { useSegmentationsOf } from './client.ts'
import { FromModel } from './FromModel.tsx'
import { FromStrokes } from './FromStrokes.tsx'
import { Result } from './Result.tsx'
import { SegmentationSelect } from './Selects.tsx'

const WAYS = [
  { value: 'strokes', label: 'From strokes' },
  { value: 'model', label: 'From a model' },
]

function LesionPanel({ series }: { series: Series }): ReactElement {
  const [way, setWay] = useState('strokes')
  const [chosenMask, setMask] = useState<string>()
  const [acceptGaps, setAcceptGaps] = useState(false)
  const ofStudy = useSegmentationsOf(useStudySeries(series.studyId).data ?? []).flat()
  const ownNames = new Set(ofStudy.flatMap(({ seriesId, name }) => (seriesId === series.id ? name : [])))
  const segmentations = ofStudy.filter(
    (mask) => !holdsStrokes(mask) && (mask.seriesId === series.id || !ownNames.has(mask.name)),
  )
  const active = useActiveSegmentation()
  const options = { maskId: segmentations.find(({ id }) => id === chosenMask)?.id, acceptGaps }
  const scanFields = (
    <>
      <SegmentationSelect
        label="Search within"
        placeholder="The whole scan"
        clearable
        {...{ series, segmentations }}
        value={options.maskId}
        onChange={setMask}
      />
      {series.gaps.length > 0 && (
        <Checkbox
          label="Segment across the missing slices"
          checked={acceptGaps}
          onChange={() => setAcceptGaps(!acceptGaps)}
        />
      )}
    </>
  )
  return (
    <Stack gap="sm">
      <SegmentedControl aria-label="How to find lesions" fullWidth data={WAYS} value={way} onChange={setWay} />
      {way === 'strokes' ? (
        <FromStrokes {...{ series, options, scanFields }} />
      ) : (
        <FromModel {...{ series, options, scanFields }} />
      )}
      {active && <Result key={active.id} series={series} segmentation={active} />}
    </Stack>
  )
}

function Panel(): ReactElement {
  const series = useOpenSeries()
  return <LesionPanel key={series.id} series={series} />
}

export default {
  title: 'Lesion',
  icon: IconFocus2,
  Panel,
  suits: (series) => ['flair', 'ct', 'us'].includes(contrastOf(series) ?? '') || series.grid.dimensions.includes(1),
} satisfies Workflow
