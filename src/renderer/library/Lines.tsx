import { ActionIcon, Badge, Group, Menu, Text, Tooltip } from '@mantine/core'
import {
  IconAlertTriangle,
  IconChevronDown,
  IconChevronRight,
  IconDots,
  IconNote,
  IconPackageExport,
  IconTrash,
} from '@tabler/icons-react'
import { memo, type ReactElement } from 'react'
import { thumbnailUrl, type SeriesRow } from '../api/library.ts'
import { Message } from '../shell/Message.tsx'
import { openSeries } from '../shell/navigation.ts'
import { patientName, seriesName, useIdentityHidden } from '../shell/privacy.ts'
import { formatSpacing } from '../shell/units.ts'
import { exportStudies } from './archives.ts'
import { deleteWithUndo } from './deletion.tsx'
import { countOf, dicomDate, sizeOf } from './format.ts'
import styles from './library.module.css'
import type { Line } from './tree.ts'
import { toggleFolded, useLibraryView } from './view.ts'

interface Props {
  line: Line
}

function Dimmed({ children }: { children: string }): ReactElement {
  return (
    <Text size="xs" c="dimmed" truncate>
      {children}
    </Text>
  )
}

export function SyntheticBadge(): ReactElement {
  return (
    <Badge color="grape" flex="none">
      Synthetic
    </Badge>
  )
}

export const PatientLine = memo(function PatientLine({ line }: Props) {
  const hidden = useIdentityHidden()
  const folded = useLibraryView(({ folded }) => folded.has(line.key))
  const [{ patient, synthetic }] = line.series
  const born = patient.birthDate && `born ${dicomDate(patient.birthDate)}`
  return (
    <div role="gridcell" className={`${styles.cell} ${styles.patient}`}>
      <ActionIcon size="sm" aria-label={folded ? 'Show series' : 'Hide series'} onClick={() => toggleFolded(line.key)}>
        {folded ? <IconChevronRight size={16} /> : <IconChevronDown size={16} />}
      </ActionIcon>
      <Text size="sm" fw={600} truncate>
        {patientName(line.series[0], hidden)}
      </Text>
      {synthetic && <SyntheticBadge />}
      {!hidden && <Dimmed>{[patient.id, born, patient.sex].filter(Boolean).join(' · ')}</Dimmed>}
      <Text size="xs" c="dimmed" ml="auto">
        {countOf(line.series.length, 'series', 'series')}
      </Text>
      <GroupMenu line={line} what="Patient" />
    </div>
  )
})

export const StudyLine = memo(function StudyLine({ line }: Props) {
  const hidden = useIdentityHidden()
  const [{ studyDate, studyDescription }] = line.series
  const date = hidden ? studyDate.slice(0, 4) : dicomDate(studyDate)
  return (
    <div role="gridcell" className={`${styles.cell} ${styles.study}`}>
      <Text size="xs" c="dark.1" fw={500} truncate flex={1}>
        {[date, !hidden && studyDescription].filter(Boolean).join(' · ') || 'Study'}
      </Text>
      <GroupMenu line={line} what="Study" />
    </div>
  )
})

function GroupMenu({ line, what }: Props & { what: 'Patient' | 'Study' }): ReactElement {
  const ids = line.series.map(({ id }) => id)
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon size="sm" aria-label={`${what} actions`}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item leftSection={<IconPackageExport size={16} />} onClick={() => exportStudies(ids)}>
          Save as a study file…
        </Menu.Item>
        <Menu.Item
          leftSection={<IconTrash size={16} />}
          onClick={() => deleteWithUndo(ids, `${what} with ${ids.length} series`)}
        >
          Delete {what.toLowerCase()}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  )
}

export const SeriesLine = memo(function SeriesLine({
  line: {
    series: [row],
  },
}: Props) {
  const hidden = useIdentityHidden()
  const warnings = [...row.gaps, ...row.warnings]
  return (
    <div
      role="gridcell"
      className={`${styles.cell} ${styles.series}`}
      onClick={() => useLibraryView.setState({ selectedId: row.id })}
      onDoubleClick={() => openSeries(row.id)}
    >
      <Thumbnail series={row} />
      <Group gap={6} wrap="nowrap">
        <Text size="sm" truncate>
          {seriesName(row, hidden)}
        </Text>
        {warnings.length > 0 && (
          <Tooltip label={<Message text={warnings.join(' ')} />} multiline maw="24rem">
            <IconAlertTriangle size={15} color="var(--mantine-color-yellow-4)" role="img" aria-label="Has warnings" />
          </Tooltip>
        )}
        {row.notes && <IconNote size={15} color="var(--mantine-color-dimmed)" role="img" aria-label="Has notes" />}
      </Group>
      <Dimmed>{row.modality ?? ''}</Dimmed>
      <Dimmed>{sizeOf(row.grid)}</Dimmed>
      <Dimmed>{formatSpacing(row)}</Dimmed>
      <ReviewBadges {...row.segmentations} />
    </div>
  )
})

/** Ultrasound and screen captures often have the patient's name in their pixels. */
export function Thumbnail({ series }: { series: SeriesRow }): ReactElement {
  const mayShowName = ['US', 'OT', 'SC'].includes(series.modality ?? '') || series.grid.dimensions[2] === 1
  const blurred = useIdentityHidden() && mayShowName
  return (
    <img
      className={styles.thumbnail}
      src={thumbnailUrl(series.id)}
      alt=""
      draggable={false}
      style={blurred ? { filter: 'blur(4px)' } : undefined}
    />
  )
}

function ReviewBadges({ total, reviewed }: SeriesRow['segmentations']): ReactElement {
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      {total > 0 && <Badge color="gray">{countOf(total, 'segmentation')}</Badge>}
      {reviewed > 0 && <Badge color="teal">{reviewed} reviewed</Badge>}
    </Group>
  )
}
