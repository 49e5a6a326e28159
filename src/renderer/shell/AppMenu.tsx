import { ActionIcon, Menu, Text } from '@mantine/core'
import { useHotkeys } from '@mantine/hooks'
import {
  IconArchive,
  IconBone,
  IconBrain,
  IconFileImport,
  IconFolderOpen,
  IconMenu2,
  IconRestore,
  IconShieldCheck,
} from '@tabler/icons-react'
import type { ReactElement } from 'react'
import { VERSION } from '../../core/version.ts'
import { backUp, checkLibrary, restore } from '../library/archives.ts'
import { addDemo, importPicked } from '../library/importing.ts'

const SECTIONS = {
  Import: [
    { label: 'Folder…', Icon: IconFolderOpen, run: () => importPicked('folder') },
    { label: 'Files…', Icon: IconFileImport, run: () => importPicked('file') },
  ],
  'Synthetic scans': [
    { label: 'Demo head', Icon: IconBrain, run: () => addDemo('head') },
    { label: 'Demo knee', Icon: IconBone, run: () => addDemo('knee') },
  ],
  Library: [
    { label: 'Back up…', Icon: IconArchive, run: backUp },
    { label: 'Restore a backup or study file…', Icon: IconRestore, run: restore },
    { label: 'Check for damage', Icon: IconShieldCheck, run: checkLibrary },
  ],
}

export function AppMenu(): ReactElement {
  useHotkeys([['mod+O', () => importPicked('folder')]])
  return (
    <Menu position="bottom-end" width="17rem">
      <Menu.Target>
        <ActionIcon aria-label="Menu">
          <IconMenu2 size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(SECTIONS).map(([title, items]) => (
          <div key={title} role="group" aria-label={title}>
            <Menu.Label>{title}</Menu.Label>
            {items.map(({ label, Icon, run }) => (
              <Menu.Item key={label} leftSection={<Icon size={16} />} onClick={() => void run()}>
                {label}
              </Menu.Item>
            ))}
          </div>
        ))}
        <Menu.Divider />
        <Text size="xs" c="dimmed" px="sm" py={4}>
          Lamina {VERSION}. Not a certified medical device.
        </Text>
      </Menu.Dropdown>
    </Menu>
  )
}
