import { Button, ColorSwatch, Divider, Group, Popover } from '@mantine/core'
import { IconArrowBackUp, IconArrowForwardUp, IconFocusCentered, IconLayoutSidebar } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { travel } from '../editing/edit.ts'
import { IconButton } from '../IconButton.tsx'
import { LabelTable } from '../sidebar/LabelTable.tsx'
import {
  activeDocument,
  activeLabel,
  EDIT_TOOLS,
  prefer,
  update,
  usePreferences,
  useWorkspace,
  type ToolName,
} from '../store.ts'
import classes from '../workspace.module.css'
import { ShapeMenu } from './ShapeMenu.tsx'
import { ShortcutList } from './ShortcutList.tsx'
import { ToolOptions } from './ToolOptions.tsx'
import { chooseTool, TOOLS } from './tools.ts'

export function Toolbar(): ReactNode {
  const workflowsShown = usePreferences((state) => state.workflowsShown)
  const comparing = useWorkspace((state) => state.comparison !== undefined)
  const canUndo = useWorkspace((state) => activeDocument(state)?.history.canUndo)
  const canRedo = useWorkspace((state) => activeDocument(state)?.history.canRedo)
  const divider = <Divider orientation="vertical" my="0.5rem" mx="0.3rem" />
  return (
    <div className={classes.toolbar} role="group" aria-label="Tools">
      <IconButton
        label={`${workflowsShown ? 'Hide' : 'Show'} automatic segmentation`}
        icon={IconLayoutSidebar}
        disabled={comparing}
        onClick={() => prefer({ workflowsShown: !workflowsShown })}
      />
      {divider}
      <ToolButtons names={['crosshairs', 'window', 'pan', 'zoom', 'ruler']} />
      <IconButton
        label="Fit the pictures"
        shortcut="R"
        icon={IconFocusCentered}
        onClick={() => update({ cameras: {} })}
      />
      {divider}
      <ToolButtons names={[...EDIT_TOOLS, 'pick']} />
      <ShapeMenu />
      {divider}
      <IconButton
        label="Undo"
        shortcut="Ctrl+Z"
        icon={IconArrowBackUp}
        disabled={!canUndo}
        onClick={() => travel('undo')}
      />
      <IconButton
        label="Redo"
        shortcut="Ctrl+Y"
        icon={IconArrowForwardUp}
        disabled={!canRedo}
        onClick={() => travel('redo')}
      />
      {divider}
      <Group gap="sm" flex={1} miw={0} wrap="nowrap">
        <LabelInHand />
        <ToolOptions />
      </Group>
      <ShortcutList />
    </div>
  )
}

function ToolButtons({ names }: { names: ToolName[] }): ReactNode {
  const chosen = useWorkspace((state) => state.tool)
  return names.map((name) => {
    const { title, key, icon } = TOOLS[name]
    return (
      <IconButton
        key={name}
        label={title}
        shortcut={key}
        icon={icon}
        pressed={name === chosen}
        onClick={() => chooseTool(name)}
      />
    )
  })
}

function LabelInHand(): ReactNode {
  const label = useWorkspace(activeLabel)
  if (!label) return null
  return (
    <Popover position="bottom-start" width="19rem" shadow="md">
      <Popover.Target>
        <Button
          size="compact-xs"
          variant="default"
          maw="9.5rem"
          flex="none"
          aria-label={`Drawing with ${label.name}`}
          leftSection={<ColorSwatch color={label.colour} size="0.7rem" withShadow={false} />}
        >
          {label.name}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p="xs" mah="70vh" style={{ overflowY: 'auto' }}>
        <LabelTable />
      </Popover.Dropdown>
    </Popover>
  )
}
