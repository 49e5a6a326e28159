import { useState } from 'react'
import type { z } from 'zod'
import { FEMUR, BONES, TIBIA } from '../../../core/knee/anatomy.ts'
import { kneeParameters } from '../../../core/knee/parameters.ts'
import type { Label } from '../../../core/volume/labels.ts'
import { KNEE_LABELS } from '../../../core/volume/label-tables.ts'
import type { KneeDetails } from '../../../native-worker/jobs/segment-knee.ts'
import { useJob, type JobHandle } from '../../api/jobs.ts'
import type { Segmentation } from '../../api/library.ts'
import { editsSaved, selectSegmentation, useActiveSegmentation, useOpenSeries } from '../../workspace/panel.ts'
import { useGapConsent, type Gaps } from '../../workspace/use-gap-consent.tsx'
import { kneeClient } from './client.ts'

type Parameters = Partial<z.input<typeof kneeParameters>>

const NOT_BONE: Label = { value: 7, name: 'Not bone', colour: '#4a8cf0' }
export const GUIDE_LABELS: Label[] = [...BONES.map(({ label }) => KNEE_LABELS[label - 1]), NOT_BONE]

export const isGuide = ({ labels }: Segmentation): boolean =>
  labels.some(({ value, name }) => value === NOT_BONE.value && name === NOT_BONE.name)

/** What the four steps share. */
export interface Knee {
  /** The selected segmentation, if it is one of marks that guide the bones. */
  guide?: Segmentation
  /** The selected segmentation, if it may hold a knee's bones. */
  bones?: Segmentation
  /** The record of the selected segmentation, if it is a knee result as it was made. */
  details?: KneeDetails
  parameters: Parameters
  setParameters(parameters: Parameters): void
  modelId: string | null
  setModelId(id: string | null): void
  gaps: Gaps
  job: JobHandle
  ready: boolean
  /** Runs every step or, with `bonesId`, those after the bones. Resolves to whether there is a new result. */
  run(from?: { bonesId?: string; guideId?: string }): Promise<boolean>
}

export function useKnee(): Knee {
  const { id: seriesId } = useOpenSeries()
  const active = useActiveSegmentation()
  const [parameters, setParameters] = useState<Parameters>({})
  const [modelId, setModelId] = useState<string | null>(null)
  const gaps = useGapConsent()
  const job = useJob({ title: 'Knee segmentation', seriesId })

  const guide = active && isGuide(active) ? active : undefined
  const workflow = (active?.run ?? active?.sourceRun)?.workflow ?? 'knee'
  const hasBones = [FEMUR, TIBIA].some((bone) => active?.labels.some(({ value }) => value === BONES[bone].label))
  return {
    guide,
    bones: !guide && hasBones && workflow === 'knee' ? active : undefined,
    details: active?.run?.workflow === 'knee' ? (active.run.details as KneeDetails) : undefined,
    parameters,
    setParameters,
    modelId,
    setModelId,
    gaps,
    job,
    ready: !job.busy && kneeParameters.safeParse(parameters).success && !gaps.blocked,
    async run(from) {
      const json = { seriesId, parameters, modelId: modelId ?? undefined, acceptGaps: gaps.acceptGaps, ...from }
      const result = await job.start(editsSaved().then(() => kneeClient.segment.$post({ json })))
      if (result) selectSegmentation(result.id)
      return result !== undefined
    },
  }
}
