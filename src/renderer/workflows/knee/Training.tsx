import { Button, Checkbox, Group, ScrollArea, Stack, Table, Text, TextInput } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { useState, type ReactElement } from 'react'
import { FEWEST_CASES, ENOUGH_CASES } from '../../../core/knee/parameters.ts'
import type { KneeTrainingReport } from '../../../native-worker/jobs/train-knee.ts'
import { json } from '../../api/client.ts'
import { useJob } from '../../api/jobs.ts'
import { JobProgress } from '../../controls/JobProgress.tsx'
import { pickPaths } from '../../controls/path-picker.ts'
import { Warnings } from '../../controls/Warnings.tsx'
import { reporting } from '../../shell/notify.ts'
import { scanName, segmentationName, useIdentityHidden } from '../../shell/privacy.ts'
import { editsSaved } from '../../workspace/panel.ts'
import { kneeClient } from './client.ts'

export function Training({ onTrained, onClose }: { onTrained(modelId: string): void; onClose(): void }): ReactElement {
  const hidden = useIdentityHidden()
  const { data: cases = [] } = useQuery({
    queryKey: ['library', 'knee-cases'],
    queryFn: () => json(kneeClient.cases.$get()),
  })
  const [name, setName] = useState('Our knees')
  const [segmentationIds, setSegmentationIds] = useState<string[]>([])
  const [paths, setPaths] = useState<string[]>([])
  const [report, setReport] = useState<KneeTrainingReport>()
  const job = useJob({ title: 'Knee training' })
  const count = segmentationIds.length + paths.length

  async function addFiles(): Promise<void> {
    const picked = await pickPaths({ title: 'Add label maps', kind: 'file', multiple: true })
    setPaths((earlier) => [...new Set([...earlier, ...picked])])
  }
  async function train(): Promise<void> {
    const result = await job.start(
      editsSaved().then(() => kneeClient.train.$post({ json: { name, segmentationIds, paths } })),
    )
    if (!result) return
    onTrained(result.model.id)
    setReport(result.report)
  }

  if (report) return <Report {...{ report, onClose }} />
  return (
    <Stack gap="sm">
      <Text size="sm">
        A model learns from label maps alone, numbered 1 to 6 as Lamina's are, of left or right knees. It needs{' '}
        {FEWEST_CASES} and is good from about {ENOUGH_CASES}.
      </Text>
      <TextInput label="Name" value={name} onChange={(event) => setName(event.currentTarget.value)} />
      <Checkbox.Group
        size="xs"
        label="From the library"
        description={
          cases.length > 0 ? 'Manual, imported and reviewed knees' : 'It has no manual, imported or reviewed knee yet.'
        }
        value={segmentationIds}
        onChange={setSegmentationIds}
      >
        <ScrollArea.Autosize mah="14rem" mt={6}>
          {cases.map(({ series, segmentation }) => (
            <Checkbox
              key={segmentation.id}
              value={segmentation.id}
              py={2}
              label={[scanName(series, hidden), segmentationName(segmentation, series, hidden)].join(' · ')}
            />
          ))}
        </ScrollArea.Autosize>
      </Checkbox.Group>
      <JobProgress job={job.state} />
      <Group gap="xs">
        <Button variant="default" onClick={() => reporting('No file was added', addFiles())}>
          Add label files…
        </Button>
        {paths.length > 0 && (
          <Button variant="subtle" onClick={() => setPaths([])}>
            Remove {paths.length === 1 ? 'the file' : `the ${paths.length} files`}
          </Button>
        )}
        <Button ml="auto" disabled={job.busy || count < FEWEST_CASES || !name.trim()} onClick={train}>
          Train on {count} {count === 1 ? 'case' : 'cases'}
        </Button>
      </Group>
    </Stack>
  )
}

function Report({
  report: { cases, structures, warnings },
  onClose,
}: {
  report: KneeTrainingReport
  onClose(): void
}): ReactElement {
  const left = cases.filter(({ side }) => side === 'left').length
  return (
    <Stack gap="sm">
      <Text size="sm">
        The model is learnt from {cases.length - left} right and {left} left knees, and is now selected. This is how
        much of each cartilage's place the primitives explain, in cases left out.
      </Text>
      <Warnings warnings={warnings} />
      <Table fz="xs" aria-label="Primitives">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Primitives</Table.Th>
            {structures.map(({ name }) => (
              <Table.Th key={name} ta="right">
                {name}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {structures[0].combinations.map(({ primitives }, row) => (
            <Table.Tr key={primitives.join()}>
              <Table.Td>{primitives.join(', ')}</Table.Td>
              {structures.map(({ name, combinations: { [row]: choice } }) => (
                <Table.Td key={name} ta="right" fw={choice.chosen ? 700 : undefined}>
                  {choice.chosen && 'picked · '}
                  {(100 * choice.explained).toFixed(1)}%
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      <Button ml="auto" onClick={onClose}>
        Done
      </Button>
    </Stack>
  )
}
