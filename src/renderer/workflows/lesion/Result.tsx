import { Button, Divider, Stack, Switch } from '@mantine/core'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useEffect, useState, type ReactElement, type ReactNode } from 'react'
import { LESION_JOBS, PROBABILITY_MAP } from '../../../core/lesion/parameters.ts'
import type { LesionDetails } from '../../../native-worker/lesion/result.ts'
import { json } from '../../api/client.ts'
import { useJob } from '../../api/jobs.ts'
import type { Segmentation, Series } from '../../api/library.ts'
import { JobProgress } from '../../controls/JobProgress.tsx'
import { Warnings } from '../../controls/Warnings.tsx'
import { selectSegmentation, showHeat } from '../../workspace/panel.ts'
import { holdsLesions } from './choices.ts'
import { client } from './client.ts'
import { LesionTable } from './LesionTable.tsx'
import { ThresholdSlider } from './ThresholdSlider.tsx'

interface Props {
  series: Series
  segmentation: Segmentation
}

/** The lesions of the selected segmentation as it now stands and, for a forest's own result, its threshold. */
export function Result({ series, segmentation }: Props): ReactNode {
  const { id, revision, run, labels } = segmentation
  const details = run?.workflow === 'lesion' ? (run.details as LesionDetails) : undefined
  const measured = useQuery({
    queryKey: ['lesions', id, revision],
    queryFn: () => json(client.list[':id'].$get({ param: { id } })),
    enabled: !details && holdsLesions(segmentation),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  })
  const list = details ?? measured.data
  if (measured.error) return <Warnings warnings={[`The lesions could not be listed: ${measured.error.message}`]} />
  if (!list) return null
  return (
    <Stack gap="xs" component="section" aria-label="Lesions">
      <Divider />
      {details && segmentation.seriesId === series.id && (
        <LiveThreshold segmentation={segmentation} used={details.threshold} />
      )}
      <LesionTable {...{ series, list, labels }} />
    </Stack>
  )
}

function LiveThreshold({
  segmentation: { id, seriesId },
  used,
}: {
  segmentation: Segmentation
  used: number
}): ReactElement {
  const [shown, setShown] = useState(false)
  const [threshold, setThreshold] = useState(used)
  const job = useJob({ title: LESION_JOBS.threshold, seriesId })
  useEffect(() => {
    if (!shown) return
    showHeat({ segmentationId: id, map: PROBABILITY_MAP, threshold })
    return () => showHeat(undefined)
  }, [id, shown, threshold])

  function move(value: number): void {
    setThreshold(value)
    setShown(true)
  }
  async function apply(): Promise<void> {
    const result = await job.start(client.threshold.$post({ json: { segmentationId: id, threshold } }))
    if (result) selectSegmentation(result.id)
  }
  return (
    <>
      <Switch label="Show probability" checked={shown} onChange={() => setShown(!shown)} />
      <ThresholdSlider value={threshold} onChange={move} />
      {threshold !== used && (
        <Button variant="default" disabled={job.busy} onClick={apply}>
          Segment at this threshold
        </Button>
      )}
      <JobProgress job={job.state} />
    </>
  )
}
