import { Button, Menu } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { BRAIN_LABELS, KNEE_LABELS } from '../../../core/volume/label-tables.ts'
import { neutralLabel } from '../../../core/volume/labels.ts'
import { reporting } from '../../shell/notify.ts'
import { copyToEdit, importMask, startSegmentation } from '../segmentations.ts'
import { activeSegmentation, useWorkspace } from '../store.ts'

const BLANKS = {
  Blank: [neutralLabel(1)],
  'Blank, with brain labels': BRAIN_LABELS,
  'Blank, with knee labels': KNEE_LABELS,
}

export function NewSegmentation(): ReactNode {
  const active = useWorkspace(activeSegmentation)
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button size="compact-xs" variant="subtle" leftSection={<IconPlus size={13} />}>
          New
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {Object.entries(BLANKS).map(([title, labels]) => (
          <Menu.Item
            key={title}
            onClick={() => reporting('No segmentation was started', startSegmentation({ name: 'Manual', labels }))}
          >
            {title}
          </Menu.Item>
        ))}
        <Menu.Divider />
        {active && (
          <Menu.Item onClick={() => reporting('No copy was made', copyToEdit(active.id))}>
            Copy of the selected one
          </Menu.Item>
        )}
        <Menu.Item onClick={importMask}>Import a mask…</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  )
}
