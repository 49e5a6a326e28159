import { Button, Grid, Group, Modal, Radio, Select, Stack, Text, TextInput } from '@mantine/core'
import { useState, type ReactElement } from 'react'
import { create } from 'zustand'
import {
  EXPORT_FORMATS,
  exportOptionsSchema,
  type ExportFormat,
  type ExportOptions,
} from '../../core/export-options.ts'
import type { LabelPair } from '../../core/metrics/pairing.ts'
import { isKnee } from '../../core/volume/label-tables.ts'
import type exportsFeature from '../../service/features/exports.ts'
import { featureClient, json } from '../api/client.ts'
import { useJob } from '../api/jobs.ts'
import { useSegmentations, useSeries, type Segmentation } from '../api/library.ts'
import { JobProgress } from '../controls/JobProgress.tsx'
import { ParameterForm } from '../controls/ParameterForm.tsx'
import { usePickRequest } from '../controls/path-picker.ts'
import { PathField } from '../controls/PathField.tsx'
import { Warnings } from '../controls/Warnings.tsx'
import { reporting } from '../shell/notify.ts'
import { segmentationName, useIdentityHidden } from '../shell/privacy.ts'
import { Exported, type Written } from './Exported.tsx'

const client = featureClient<typeof exportsFeature>('exports')
const useLastChoice = create<{ format: ExportFormat; folder: string }>(() => ({ format: 'nifti', folder: '' }))

interface Props {
  segmentation: Segmentation
  /** Starts as a report of the agreement with this one. */
  reference?: Segmentation
  /** The user's own matching of its labels. */
  pairs?: LabelPair[]
  opened: boolean
  onClose(): void
}

function useNameOf({ seriesId }: Segmentation): (segmentation: Segmentation) => string {
  const synthetic = useSeries(seriesId).data?.synthetic ?? false
  const hidden = useIdentityHidden()
  return (segmentation) => segmentationName(segmentation, { synthetic }, hidden)
}

function Title({ segmentation }: Pick<Props, 'segmentation'>): string {
  return `Export ${useNameOf(segmentation)(segmentation)}`
}

export function ExportDialog({ opened, ...form }: Props): ReactElement {
  const picking = usePickRequest((state) => state.asking !== undefined)
  return (
    <Modal
      opened={opened}
      onClose={form.onClose}
      title={<Title segmentation={form.segmentation} />}
      size="52rem"
      closeOnEscape={!picking}
      trapFocus={!picking}
    >
      <ExportForm key={form.segmentation.id} {...form} />
    </Modal>
  )
}

function ExportForm({ segmentation, reference, pairs, onClose }: Omit<Props, 'opened'>): ReactElement {
  const { data: series } = useSeries(segmentation.seriesId)
  const nameOf = useNameOf(segmentation)
  const own = useSegmentations(segmentation.seriesId).data ?? []
  const others = [
    ...(reference ? [reference] : []),
    ...own.filter(({ id }) => id !== segmentation.id && id !== reference?.id),
  ]
  const { folder, format: usualFormat } = useLastChoice()
  const [wanted, setWanted] = useState(reference ? 'report' : usualFormat)
  const available = (format: ExportFormat): boolean => !EXPORT_FORMATS[format].needsDicom || series?.dicom !== undefined
  const format = available(wanted) ? wanted : 'nifti'
  const facts = EXPORT_FORMATS[format]
  const needsSide = isKnee(segmentation.labels)
  // The segmentation's own name may come from a file that was named after the patient.
  const workflow = (segmentation.run ?? segmentation.sourceRun)?.workflow ?? 'segmentation'
  const [name, setName] = useState(`${workflow}-${segmentation.id.slice(0, 6)}`)
  const [chosenSide, setSide] = useState(segmentation.side)
  const side = chosenSide ?? ({ L: 'left', R: 'right' } as const)[series?.laterality as 'L' | 'R']
  const [referenceId, setReferenceId] = useState(reference?.id)
  const [options, setOptions] = useState<Partial<ExportOptions>>({})
  const [taken, setTaken] = useState<{ path: string; target: string }>()
  const [done, setDone] = useState<Written>()
  const job = useJob()
  const target = { format, folder, name }
  const takenPath = taken?.target === JSON.stringify(target) ? taken.path : undefined
  const compares = facts.options.includes('identity') && others.length > 0
  const chosen = Object.fromEntries(facts.options.map((key) => [key, options[key]]))
  const ready = folder && name.trim() && (side || !needsSide) && exportOptionsSchema.safeParse(chosen).success

  async function submit(): Promise<void> {
    const { path, exists } = await json(client.target.$post({ json: target }))
    if (exists && !takenPath) return setTaken({ path, target: JSON.stringify(target) })
    const comparison = compares && { referenceId, pairs: referenceId === reference?.id ? pairs : undefined }
    const rest = { side, options: chosen, overwrite: exists, ...comparison }
    setDone(await job.start(client.index.$post({ json: { ...target, ...rest, segmentationId: segmentation.id } })))
  }

  if (done) return <Exported {...done} onAnother={() => (setDone(undefined), setTaken(undefined))} onClose={onClose} />

  return (
    <Grid gap="xl">
      <Grid.Col span={6}>
        <Radio.Group
          label="Format"
          size="xs"
          value={format}
          onChange={(format) => (setWanted(format), useLastChoice.setState({ format }))}
        >
          <Stack gap="sm" mt="xs">
            {(Object.keys(EXPORT_FORMATS) as ExportFormat[]).map((format) => (
              <Radio
                key={format}
                value={format}
                label={EXPORT_FORMATS[format].title}
                description={
                  available(format) ? EXPORT_FORMATS[format].description : 'Needs a scan that came from DICOM'
                }
                disabled={!available(format)}
              />
            ))}
          </Stack>
        </Radio.Group>
      </Grid.Col>
      <Grid.Col span={6}>
        <Stack gap="xs" h="100%">
          <PathField
            label="Folder"
            kinds={['folder']}
            value={folder}
            onChange={(folder) => useLastChoice.setState({ folder })}
          />
          <TextInput
            label="Name"
            value={name}
            onChange={(event) => setName(event.currentTarget.value)}
            rightSectionWidth="4.5rem"
            rightSection={
              <Text size="xs" c="dimmed">
                {facts.extension || 'folder'}
              </Text>
            }
          />
          {needsSide && (
            <Radio.Group label="Knee" size="xs" required value={side ?? null} onChange={setSide}>
              <Group mt={4}>
                <Radio value="left" label="Left" />
                <Radio value="right" label="Right" />
              </Group>
            </Radio.Group>
          )}
          {compares && (
            <Select
              label="Compare with"
              placeholder="Nothing"
              data={others.map((other) => ({ value: other.id, label: nameOf(other) }))}
              value={referenceId ?? null}
              onChange={(id) => setReferenceId(id ?? undefined)}
            />
          )}
          <ParameterForm schema={exportOptionsSchema} only={facts.options} values={options} onChange={setOptions} />
          <Text size="xs" c="dimmed">
            {segmentation.reviewed ? 'It will be marked as reviewed. ' : 'It will be marked as not reviewed. '}
            {facts.needsDicom && "DICOM files hold the patient's identity."}
            {!facts.needsDicom && !chosen.identity && 'Nothing in it names the patient.'}
          </Text>
          <Stack gap="xs" mt="auto">
            <Warnings
              warnings={takenPath ? [`${takenPath}: this exists already. Replace it, or change the name.`] : []}
            />
            <JobProgress job={job.state} />
            <Group justify="flex-end" gap="xs">
              <Button variant="default" onClick={onClose}>
                Close
              </Button>
              <Button
                color={takenPath && 'red.9'}
                disabled={!ready || job.busy}
                onClick={() => reporting('Nothing was exported', submit())}
              >
                {takenPath ? 'Replace' : 'Export'}
              </Button>
            </Group>
          </Stack>
        </Stack>
      </Grid.Col>
    </Grid>
  )
}
