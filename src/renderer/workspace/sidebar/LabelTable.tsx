import { Button, ColorPicker, ColorSwatch, Group, Popover, UnstyledButton } from '@mantine/core'
import { IconEye, IconEyeOff, IconLock, IconLockOpen, IconPencil, IconPlus, IconTrash } from '@tabler/icons-react'
import { useState, type ReactNode } from 'react'
import { neutralLabel, type Label } from '../../../core/volume/labels.ts'
import { reporting } from '../../shell/notify.ts'
import { formatVolume } from '../../shell/units.ts'
import { addLabel, changeLabel, removeLabel } from '../editing/labels.ts'
import { IconButton } from '../IconButton.tsx'
import { activeDocument, activeLabel, activeSegmentation, update, useWorkspace } from '../store.ts'
import classes from '../workspace.module.css'
import { NameInput } from './NameInput.tsx'

const SWATCHES = Array.from({ length: 8 }, (_, index) => neutralLabel(index + 1).colour)

export function LabelTable(): ReactNode {
  const labels = useWorkspace((state) => activeSegmentation(state)?.labels) ?? []
  const active = useWorkspace(activeLabel)
  return (
    <>
      <div className={classes.list} role="list" aria-label="Labels">
        {labels.map((label) => (
          <Row key={label.value} label={label} />
        ))}
      </div>
      <Group justify="space-between">
        <Button
          size="compact-xs"
          variant="subtle"
          leftSection={<IconPlus size={13} />}
          onClick={() => reporting('No label was added', addLabel())}
        >
          Add label
        </Button>
        {active && labels.length > 1 && (
          <IconButton
            small
            label={`Remove ${active.name}`}
            icon={IconTrash}
            onClick={() => reporting('The label was not removed', removeLabel(active))}
          />
        )}
      </Group>
    </>
  )
}

function toggle(set: 'hidden' | 'locked', value: number): void {
  update((state) => ({ [set]: state[set].symmetricDifference(new Set([value])) }))
}

function Row({ label: { value, name, colour } }: { label: Label }): ReactNode {
  const series = useWorkspace((state) => state.series)
  const voxels = useWorkspace((state) => activeDocument(state)?.counts[value])
  const active = useWorkspace((state) => activeLabel(state)?.value === value)
  const hidden = useWorkspace((state) => state.hidden.has(value))
  const locked = useWorkspace((state) => state.locked.has(value))
  const [renaming, setRenaming] = useState(false)
  const change = (changes: Partial<Label>): void =>
    void reporting('The label was not changed', changeLabel(value, changes))
  const rename = (typed?: string): void => {
    setRenaming(false)
    if (typed) change({ name: typed })
  }
  return (
    <div className={classes.row} role="listitem" data-active={active || undefined}>
      <Popover position="bottom-start" shadow="md" withinPortal={false} floatingStrategy="fixed" trapFocus returnFocus>
        <Popover.Target>
          <UnstyledButton p="0.35rem" aria-label={`Colour of ${name}`}>
            <ColorSwatch component="span" display="block" color={colour} size="0.8rem" radius={3} withShadow={false} />
          </UnstyledButton>
        </Popover.Target>
        <Popover.Dropdown p="xs">
          <ColorPicker
            size="xs"
            defaultValue={colour}
            swatches={SWATCHES}
            swatchesPerRow={SWATCHES.length}
            saturationLabel="Saturation"
            hueLabel="Hue"
            onChangeEnd={(picked) => change({ colour: picked })}
          />
        </Popover.Dropdown>
      </Popover>
      {renaming ? (
        <NameInput name={name} label="Name of the label" onDone={rename} />
      ) : (
        <>
          <UnstyledButton
            className={classes.rowName}
            pl={0}
            aria-pressed={active}
            title={`${name} (label ${value})`}
            onClick={() => update({ label: value })}
            onDoubleClick={() => setRenaming(true)}
          >
            <span>{name}</span>
            <output aria-live="off">{voxels !== undefined && formatVolume(series, voxels)}</output>
          </UnstyledButton>
          <IconButton
            small
            label={`Rename ${name}`}
            icon={IconPencil}
            data-on-hover
            onClick={() => setRenaming(true)}
          />
        </>
      )}
      <IconButton
        small
        label={`Lock ${name}`}
        pressed={locked}
        icon={locked ? IconLock : IconLockOpen}
        onClick={() => toggle('locked', value)}
      />
      <IconButton
        small
        label={`Hide ${name}`}
        pressed={hidden}
        icon={hidden ? IconEyeOff : IconEye}
        onClick={() => toggle('hidden', value)}
      />
    </div>
  )
}
