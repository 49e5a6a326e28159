import { Text, UnstyledButton } from '@mantine/core'
import { IconCircleCheck, IconPencil, IconTrash } from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import { reporting } from '../../shell/notify.ts'
import { updateSegmentation, useStudySeries, type Segmentation } from '../../api/library.ts'
import { seriesName, useIdentityHidden } from '../../shell/privacy.ts'
import { IconButton } from '../IconButton.tsx'
import { removeSegmentation, selectSegmentation } from '../segmentations.ts'
import { useWorkspace } from '../store.ts'
import classes from '../workspace.module.css'
import { NameInput } from './NameInput.tsx'

export function SegmentationList(): ReactNode {
  const open = useWorkspace((state) => state.series)
  const segmentations = useWorkspace((state) => state.segmentations)
  const others = useStudySeries(open.studyId).data?.filter(({ id }) => id !== open.id) ?? []
  const hidden = useIdentityHidden()
  const rowsOf = (id: string): ReactNode[] =>
    segmentations.filter(({ seriesId }) => seriesId === id).map((one) => <Row key={one.id} segmentation={one} />)
  if (segmentations.length === 0) {
    return (
      <Text size="xs" c="dimmed">
        None yet. Segment the scan automatically, or choose New to draw or import one.
      </Text>
    )
  }
  return (
    <div className={classes.list}>
      {rowsOf(open.id)}
      {others.map((other) =>
        rowsOf(other.id).length === 0 ? null : (
          <div key={other.id}>
            <Text size="xs" c="dimmed" mt={4} truncate>
              On {seriesName(other, hidden)}
            </Text>
            {rowsOf(other.id)}
          </div>
        ),
      )}
    </div>
  )
}

function Row({ segmentation: { id, name, origin, reviewed } }: { segmentation: Segmentation }): ReactNode {
  const active = useWorkspace((state) => state.activeId === id)
  const [renaming, setRenaming] = useState(false)
  const rename = (typed?: string): void => {
    setRenaming(false)
    if (typed) void reporting('The name was not changed', updateSegmentation(id, { name: typed }))
  }
  if (renaming) return <NameInput name={name} label="Name of the segmentation" onDone={rename} />
  return (
    <div className={classes.row} data-active={active || undefined}>
      <UnstyledButton
        className={classes.rowName}
        aria-pressed={active}
        title={name}
        onClick={() => selectSegmentation(id)}
        onDoubleClick={() => setRenaming(true)}
      >
        <span>{name}</span>
        {reviewed && (
          <IconCircleCheck size={14} color="var(--mantine-color-green-4)" role="img" aria-label="reviewed" />
        )}
        <small>{origin}</small>
      </UnstyledButton>
      {active && (
        <>
          <IconButton small label={`Rename ${name}`} icon={IconPencil} onClick={() => setRenaming(true)} />
          <IconButton small label={`Delete ${name}`} icon={IconTrash} onClick={() => removeSegmentation(id)} />
        </>
      )}
    </div>
  )
}
