import { Group, Kbd, Modal, Text } from '@mantine/core'
import { IconKeyboard } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { IconButton } from '../IconButton.tsx'
import { update, useWorkspace } from '../store.ts'
import { SHORTCUTS } from './shortcuts.ts'

const ROWS = [
  ...SHORTCUTS.map(({ title, keys, shown }) => [title, shown ?? keys.join(' ')]),
  ['Slices', 'Wheel'],
  ['Zoom', 'Ctrl+wheel'],
  ['Window and level', 'Right drag'],
  ['Pan', 'Middle drag'],
  ['Move the crosshairs', 'Shift+move'],
  ['Pick the label under the pointer', 'Alt+click'],
]

export function ShortcutList(): ReactNode {
  const opened = useWorkspace((state) => state.keysListed ?? false)
  return (
    <>
      <IconButton
        label="Keys and mouse"
        shortcut="?"
        icon={IconKeyboard}
        onClick={() => update({ keysListed: true })}
      />
      <Modal opened={opened} onClose={() => update({ keysListed: false })} title="Keys and mouse" size="56rem">
        <div style={{ columns: 3, columnGap: '2rem' }}>
          {ROWS.map(([title, keys]) => (
            <Group key={title + keys} justify="space-between" wrap="nowrap" py={3} style={{ breakInside: 'avoid' }}>
              <Text size="xs">{title}</Text>
              <Kbd size="xs" style={{ whiteSpace: 'nowrap' }}>
                {keys}
              </Kbd>
            </Group>
          ))}
        </div>
      </Modal>
    </>
  )
}
