import { ActionIcon, Box, Button, Group, Modal, NavLink, Text, TextInput } from '@mantine/core'
import { IconArrowUp, IconFile, IconFolder } from '@tabler/icons-react'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useState, type ReactElement } from 'react'
import { create } from 'zustand'
import type { PickRequest } from '../../service/host.ts'
import { json } from '../api/client.ts'
import { pathsClient, usePickRequest } from './path-picker.ts'

/** A folder of a hundred thousand slices is chosen as a whole, so nobody needs to see them all. */
const MOST_SHOWN = 500
const useLastFolder = create(() => ({ folder: '~' }))

/** Stands in for the native dialog under `lamina serve`, where the files may be on another machine than the browser. */
export function PathPicker(): ReactElement | undefined {
  const asking = usePickRequest((state) => state.asking)
  return asking && <Browser {...asking} />
}

function Browser({ title, kind, multiple, answer }: PickRequest & { answer(paths: string[]): void }): ReactElement {
  const [path, setPath] = useState(useLastFolder.getState().folder)
  const [marked, setMarked] = useState<string[]>([])
  const { data, isPlaceholderData } = useQuery({
    queryKey: ['paths', path],
    queryFn: () => json(pathsClient.list.$post({ json: { path } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const entries = data?.entries ?? []
  const files = marked.length > 0 ? marked : data?.file ? [data.file] : []
  const choice = !data?.entries || isPlaceholderData ? [] : kind === 'folder' ? [data.folder] : files

  function go(to: string): void {
    setPath(to)
    setMarked([])
  }
  function choose(paths: string[]): void {
    useLastFolder.setState({ folder: data!.folder })
    answer(paths)
  }
  function mark(file: string): void {
    if (!multiple) setMarked([file])
    else setMarked(marked.includes(file) ? marked.filter((other) => other !== file) : [...marked, file])
  }

  return (
    <Modal opened onClose={() => answer([])} title={title} size="lg" zIndex={250}>
      <Group gap="xs" mb="xs">
        <ActionIcon variant="default" aria-label="Up one folder" onClick={() => data && go(data.parent)}>
          <IconArrowUp size={16} />
        </ActionIcon>
        <TextInput
          flex={1}
          aria-label="Path"
          data-autofocus
          value={path}
          onFocus={(event) => event.currentTarget.select()}
          onChange={(event) => go(event.currentTarget.value)}
          onKeyDown={({ key }) => key === 'Enter' && choice.length > 0 && choose(choice)}
        />
      </Group>
      <Box
        h="min(22rem, 50vh)"
        bg="dark.8"
        bdrs="sm"
        p={4}
        style={{ overflowY: 'auto' }}
        tabIndex={0}
        role="group"
        aria-label="Contents"
      >
        {entries.slice(0, MOST_SHOWN).map(({ name, path, isFolder }) => (
          <NavLink
            key={name}
            component="button"
            label={name}
            py={3}
            noWrap
            leftSection={isFolder ? <IconFolder size={16} /> : <IconFile size={16} />}
            active={choice.includes(path)}
            disabled={!isFolder && kind === 'folder'}
            onClick={() => (isFolder ? go(path) : mark(path))}
            onDoubleClick={() => !isFolder && choose([path])}
          />
        ))}
        <Text size="xs" c="dimmed" p="xs">
          {data?.entries === null && 'There is no such folder, or it cannot be read.'}
          {data?.entries?.length === 0 && 'This folder is empty.'}
          {entries.length > MOST_SHOWN && `And ${entries.length - MOST_SHOWN} more. Type a path to reach one of them.`}
        </Text>
      </Box>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" onClick={() => answer([])}>
          Cancel
        </Button>
        <Button disabled={choice.length === 0} onClick={() => choose(choice)}>
          {kind === 'folder' ? 'Choose this folder' : 'Choose'}
        </Button>
      </Group>
    </Modal>
  )
}
