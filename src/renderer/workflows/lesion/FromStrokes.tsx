import { Button, ColorSwatch, Group, Loader, MultiSelect, Stack, Text } from '@mantine/core'
import { useEffect, useState, type ReactElement } from 'react'
import { LESION_JOBS, MAX_CHANNELS, STROKE_LABELS } from '../../../core/lesion/parameters.ts'
import { useJob } from '../../api/jobs.ts'
import { useSegmentations, useStudySeries, type Segmentation, type Series } from '../../api/library.ts'
import { JobProgress } from '../../controls/JobProgress.tsx'
import { Message } from '../../shell/Message.tsx'
import { reporting } from '../../shell/notify.ts'
import { seriesName, useIdentityHidden } from '../../shell/privacy.ts'
import {
  editsSaved,
  formatVolume,
  paintWith,
  selectSegmentation,
  showHeat,
  startSegmentation,
  useActiveSegmentation,
} from '../../workspace/panel.ts'
import { holdsStrokes } from './choices.ts'
import { client, type ScanProps } from './client.ts'
import { useStrokePreview, type StrokesRequest } from './stroke-preview.ts'
import { ThresholdSlider } from './ThresholdSlider.tsx'

/** The prediction follows the strokes for as long as they are the selected segmentation. */
export function FromStrokes({ series, options, scanFields, blocked }: ScanProps): ReactElement {
  const hidden = useIdentityHidden()
  const others = (useStudySeries(series.studyId).data ?? []).filter(({ id }) => id !== series.id)
  const earlier = useSegmentations(series.id).data?.findLast(holdsStrokes)
  const active = useActiveSegmentation()
  const [extra, setExtra] = useState<string[]>([])
  const channels = [series.id, ...extra].map((seriesId) => ({ seriesId }))
  const start = (): void =>
    void reporting('Painting could not start', startSegmentation({ name: 'Lesion strokes', labels: STROKE_LABELS }))

  return (
    <Stack gap="xs">
      {others.length > 0 && (
        <MultiSelect
          label="Also learn from"
          placeholder={extra.length > 0 ? undefined : 'This series only'}
          maxValues={MAX_CHANNELS - 1}
          data={others.map((other) => ({ value: other.id, label: seriesName(other, hidden) }))}
          value={extra}
          onChange={setExtra}
        />
      )}
      {scanFields}
      {!blocked && active?.seriesId === series.id && holdsStrokes(active) ? (
        <Painting
          key={active.id}
          series={series}
          strokes={active}
          request={{ ...options, channels, strokesId: active.id }}
        />
      ) : (
        <Group gap="xs" grow preventGrowOverflow={false}>
          <Button variant={earlier ? 'default' : 'filled'} disabled={blocked} onClick={start}>
            {earlier ? 'Start afresh' : 'Start painting'}
          </Button>
          {earlier && (
            <Button disabled={blocked} onClick={() => paintWith(earlier.id)}>
              Add strokes
            </Button>
          )}
        </Group>
      )}
    </Stack>
  )
}

function Painting({
  series,
  strokes,
  request,
}: {
  series: Series
  strokes: Segmentation
  request: StrokesRequest
}): ReactElement {
  const { voxels, current, error } = useStrokePreview(request)
  const [threshold, setThreshold] = useState(0.5)
  const job = useJob({ title: LESION_JOBS.accept, seriesId: series.id })
  useEffect(() => {
    showHeat(voxels && { voxels, range: [0, 1], title: 'Lesion probability', threshold })
    return () => showHeat(undefined)
  }, [voxels, threshold])

  async function accept(): Promise<void> {
    await editsSaved()
    const result = await job.start(client.accept.$post({ json: { ...request, threshold } }))
    if (result) selectSegmentation(result.id)
  }

  return (
    <>
      <Group gap="xs" grow>
        {strokes.labels.map(({ value, name, colour }) => (
          <Button
            key={value}
            variant="default"
            px={4}
            aria-label={`Paint ${name}`}
            leftSection={<ColorSwatch size={10} color={colour} />}
            onClick={() => paintWith(strokes.id, value)}
          >
            {name}
          </Button>
        ))}
      </Group>
      <Group gap="xs" wrap="nowrap" align="flex-start" mih="2.2rem">
        <Text size="xs" flex={1} c={error ? 'red.4' : 'dimmed'} role="status">
          {(error && <Message text={error} />) ??
            (voxels
              ? `${formatVolume(series, countAbove(voxels, threshold))} predicted. Add strokes where it is wrong.`
              : 'Paint a little lesion and a little background.')}
        </Text>
        {!current && <Loader size="xs" role="img" aria-label="Updating" />}
      </Group>
      <ThresholdSlider value={threshold} onChange={setThreshold} />
      <Button
        disabled={!voxels || !current || job.busy}
        onClick={() => reporting('The prediction was not accepted', accept())}
      >
        Accept as segmentation
      </Button>
      <JobProgress job={job.state} />
    </>
  )
}

function countAbove(voxels: Float32Array, threshold: number): number {
  let count = 0
  for (let offset = 0; offset < voxels.length; offset++) if (voxels[offset] > threshold) count++
  return count
}
