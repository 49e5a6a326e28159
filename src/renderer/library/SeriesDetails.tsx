import { ActionIcon, Box, Button, Group, Select, Stack, Text, TextInput, Title, Tooltip } from '@mantine/core'
import { IconTrash } from '@tabler/icons-react'
import type { ReactElement } from 'react'
import { updateSeries, useSegmentations, type SeriesRow } from '../api/library.ts'
import { Warnings } from '../controls/Warnings.tsx'
import { openSeries } from '../shell/navigation.ts'
import { reporting } from '../shell/notify.ts'
import { patientName, seriesName, useIdentityHidden } from '../shell/privacy.ts'
import { formatSpacing } from '../shell/units.ts'
import { deleteWithUndo } from './deletion.tsx'
import { NameField, NotesField } from './Editable.tsx'
import { Facts } from './Facts.tsx'
import { dateAndTime, sizeOf } from './format.ts'
import { importSegmentation } from './importing.ts'
import { Thumbnail } from './Lines.tsx'
import { SegmentationCard } from './SegmentationCard.tsx'

export function SeriesDetails({ series }: { series: SeriesRow }): ReactElement {
  const { id, grid } = series
  const hidden = useIdentityHidden()
  const { data: segmentations } = useSegmentations(id)
  const name = seriesName(series, hidden)
  return (
    <Stack gap="xs">
      <Group gap="xs" wrap="nowrap">
        <NameField
          label="Series name"
          value={name}
          readOnly={name !== series.name}
          save={(name) => updateSeries(id, { name })}
        />
        <Tooltip label="Delete series (Del)">
          <ActionIcon aria-label="Delete series" onClick={() => deleteWithUndo([id], 'Series')}>
            <IconTrash size={16} />
          </ActionIcon>
        </Tooltip>
        <Button onClick={() => openSeries(id)}>Open</Button>
      </Group>
      <Group gap="sm" wrap="nowrap" align="flex-start">
        <Box w="38%" flex="none">
          <Thumbnail series={series} />
        </Box>
        <Facts
          facts={{
            Patient: patientName(series, hidden),
            Source: series.synthetic
              ? 'Synthetic'
              : series.dicom
                ? `DICOM series ${series.dicom.seriesNumber}`
                : 'File',
            Modality: series.modality,
            Side: { L: 'Left', R: 'Right' }[series.laterality],
            Size: sizeOf(grid),
            Voxel: formatSpacing(series),
            Imported: dateAndTime(series.createdAt),
          }}
        />
      </Group>
      {!series.dicom && !series.synthetic && <FileFacts series={series} />}
      <Warnings warnings={[...series.gaps, ...series.warnings]} />
      <NotesField label="Notes on the series" value={series.notes} save={(notes) => updateSeries(id, { notes })} />
      <Group justify="space-between" mt="xs">
        <Title order={2} fz="sm">
          Segmentations
        </Title>
        <Button variant="default" size="compact-xs" onClick={() => importSegmentation(id)}>
          Import mask…
        </Button>
      </Group>
      {segmentations?.length === 0 && (
        <Text size="xs" c="dimmed">
          None yet. Open the scan to segment it.
        </Text>
      )}
      {segmentations?.toReversed().map((segmentation) => (
        <SegmentationCard key={segmentation.id} {...{ segmentation, series }} />
      ))}
    </Stack>
  )
}

/** What a file that is not DICOM cannot say for itself. */
function FileFacts({ series }: { series: SeriesRow }): ReactElement {
  const hidden = useIdentityHidden()
  const save = (changes: Parameters<typeof updateSeries>[1]): void =>
    void reporting('The change was not saved', updateSeries(series.id, changes))
  return (
    <Group gap="xs" wrap="nowrap">
      <TextInput
        key={patientName(series, hidden)}
        label="Patient"
        flex={1}
        disabled={hidden}
        defaultValue={patientName(series, hidden)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        onBlur={({ currentTarget: { value, defaultValue } }) =>
          value.trim() && value !== defaultValue && save({ patientName: value })
        }
      />
      <Select
        label="Modality"
        placeholder="Not known"
        w="7.5rem"
        data={['MR', 'CT', 'US']}
        value={series.modality ?? null}
        onChange={(modality) => modality && save({ modality: modality as 'MR' | 'CT' | 'US' })}
      />
    </Group>
  )
}
