import { Button, Center, Divider, Group, Image, Stack, Text, Title } from '@mantine/core'
import { IconBone, IconBrain, IconFileImport, IconFolderOpen } from '@tabler/icons-react'
import type { ReactElement } from 'react'
import logo from '../shell/logo.svg'
import { addDemo, importPicked } from './importing.ts'

export function EmptyLibrary({ busy }: { busy: boolean }): ReactElement {
  return (
    <Center flex={1}>
      <Stack align="center" gap="sm" w="30rem" ta="center">
        <Image src={logo} alt="" w="3.5rem" />
        <Title order={2} fz="xl">
          Start with a scan
        </Title>
        <Text size="sm" c="dimmed">
          Drop a DICOM folder, a zip or a NIfTI file anywhere in this window. Lamina keeps its own copy on this machine
          and never changes your files.
        </Text>
        <Group gap="xs" mt="xs">
          <Button size="sm" leftSection={<IconFolderOpen size={18} />} onClick={() => importPicked('folder')}>
            Import folder…
          </Button>
          <Button
            size="sm"
            variant="default"
            leftSection={<IconFileImport size={18} />}
            onClick={() => importPicked('file')}
          >
            Import files…
          </Button>
        </Group>
        <Divider label="or try a synthetic scan" w="100%" my="xs" />
        <Group gap="xs">
          <Button
            variant="default"
            disabled={busy}
            leftSection={<IconBrain size={16} />}
            onClick={() => addDemo('head')}
          >
            Demo head
          </Button>
          <Button
            variant="default"
            disabled={busy}
            leftSection={<IconBone size={16} />}
            onClick={() => addDemo('knee')}
          >
            Demo knee
          </Button>
        </Group>
      </Stack>
    </Center>
  )
}
