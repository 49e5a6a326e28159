import { ActionIcon, Group, Menu, Select } from '@mantine/core'
import { IconDots, IconDownload, IconTrash, IconUpload } from '@tabler/icons-react'
import type { ReactElement } from 'react'
import { exportModel, importModel, useModels, type Model } from '../api/models.ts'
import { deleteWithUndo } from '../library/deletion.tsx'
import { reporting, showDone } from '../shell/notify.ts'
import { pickPath } from './path-picker.ts'

interface Props {
  workflow: Model['workflow']
  /** A model's id. */
  value: string | null
  onChange(id: string | null): void
  /** What no choice means, such as "Built-in model". */
  placeholder: string
}

/** Chooses among a workflow's stored models, and imports, exports and deletes them. */
export function ModelPicker({ workflow, value, onChange, placeholder }: Props): ReactElement {
  const { data: models = [] } = useModels(workflow)

  async function importOne(): Promise<void> {
    const path = await pickPath('Import a model', 'file')
    const model = path && (await importModel(workflow, path))
    if (model) onChange(model.id)
  }
  async function exportOne(): Promise<void> {
    const folder = await pickPath('Export the model to', 'folder')
    if (folder) showDone('Model exported', await exportModel(value!, folder))
  }
  function deleteOne(): void {
    void deleteWithUndo([value!], 'Model')
    onChange(null)
  }

  return (
    <Group gap={4} align="flex-end" wrap="nowrap">
      <Select
        {...{ value, onChange, placeholder }}
        flex={1}
        label="Model"
        data={models.map(({ id, name }) => ({ value: id, label: name }))}
      />
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon size="input-xs" aria-label="Model actions">
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item
            leftSection={<IconDownload size={16} />}
            onClick={() => reporting('The model was not imported', importOne())}
          >
            Import a model…
          </Menu.Item>
          <Menu.Item
            leftSection={<IconUpload size={16} />}
            disabled={!value}
            onClick={() => reporting('The model was not exported', exportOne())}
          >
            Export this model…
          </Menu.Item>
          <Menu.Item leftSection={<IconTrash size={16} />} disabled={!value} onClick={deleteOne}>
            Delete this model
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </Group>
  )
}
