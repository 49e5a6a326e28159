import { Button, Checkbox, Group, Menu, Stack, Text } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import type { ReactNode } from 'react'
import { reporting } from '../../shell/notify.ts'
import { updateSegmentation, useSeries, type Segmentation } from '../../api/library.ts'
import { Warnings } from '../../controls/Warnings.tsx'
import { ExportDialog } from '../../export/ExportDialog.tsx'
import { editsSaved } from '../editing/label-document.ts'
import { compareWith, copyToEdit, nameInStudy } from '../segmentations.ts'
import { isEditTool, useWorkspace } from '../store.ts'
import { warningsOf } from '../SeriesWarnings.tsx'

/** What can be done with the selected segmentation, and what the user should know of it. */
export function ActiveSegmentation({ segmentation }: { segmentation: Segmentation }): ReactNode {
  const open = useWorkspace((state) => state.series)
  const others = useWorkspace((state) => state.segmentations)
    .filter(({ id }) => id !== segmentation.id)
    .sort((a, b) => Number(b.seriesId === open.id) - Number(a.seriesId === open.id))
  const drawing = useWorkspace((state) => isEditTool(state.tool))
  const own = useSeries(segmentation.seriesId).data
  const [exporting, exportDialog] = useDisclosure()
  const { id, seriesId, origin, reviewed, warnings } = segmentation
  const foreign = seriesId !== open.id
  const placement = [
    'Drawn on another series, and placed by the scanner’s coordinates with no correction for movement.',
    ...(own && own.dicom?.frameOfReferenceUid !== open.dicom?.frameOfReferenceUid
      ? ['The two series have different frames of reference.']
      : []),
  ]
  const afterSaving = (action: () => unknown): void =>
    void reporting('The segmentation is not saved', editsSaved().then(action))

  return (
    <Stack gap={6} mt={6}>
      <Warnings
        warnings={[...(foreign ? placement : []), ...warnings.filter((text) => !warningsOf(open).includes(text))]}
      />
      {foreign && (
        <Button size="compact-xs" variant="default" onClick={() => reporting('No copy was made', copyToEdit(id))}>
          Copy to this series
        </Button>
      )}
      {drawing && (foreign || origin !== 'manual') && (
        <Text size="xs" c="dimmed">
          This one is kept as it is. Your first edit makes a copy.
        </Text>
      )}
      <Group gap={6} wrap="nowrap">
        <Checkbox
          size="xs"
          mr="auto"
          label="Reviewed"
          checked={reviewed}
          onChange={() => afterSaving(() => updateSegmentation(id, { reviewed: !reviewed }))}
        />
        <Menu position="bottom-end">
          <Menu.Target>
            <Button size="compact-xs" variant="default">
              Compare
            </Button>
          </Menu.Target>
          <Menu.Dropdown maw="22rem">
            <Menu.Label>
              {others.length > 0 ? 'Compare with' : 'Draw or import a second segmentation first.'}
            </Menu.Label>
            {others.map((other) => (
              <Menu.Item key={other.id} onClick={() => compareWith(segmentation, other)}>
                {nameInStudy(other)}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
        <Button size="compact-xs" variant="default" onClick={() => afterSaving(exportDialog.open)}>
          Export
        </Button>
      </Group>
      <ExportDialog segmentation={segmentation} opened={exporting} onClose={exportDialog.close} />
    </Stack>
  )
}
