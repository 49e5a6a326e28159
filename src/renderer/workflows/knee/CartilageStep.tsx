import { Button, Group, Stack, Text } from '@mantine/core'
import type { ReactElement } from 'react'
import { kneeParameters } from '../../../core/knee/parameters.ts'
import { ParameterForm } from '../../controls/ParameterForm.tsx'
import { paintWith } from '../../workspace/panel.ts'
import type { Knee } from './use-knee.ts'

export function CartilageStep({ knee }: { knee: Knee }): ReactElement {
  const { bones, parameters, setParameters, ready, run } = knee
  return (
    <Stack gap="xs">
      <Text size="xs" c="dimmed">
        The scan's intensities decide within the prior. Check where fluid or a meniscus touches the cartilage.
      </Text>
      <ParameterForm schema={kneeParameters} only={['smoothing']} values={parameters} onChange={setParameters} />
      <Group gap={6} grow>
        <Button variant="default" px={0} disabled={!bones} onClick={() => paintWith(bones!.id, 2)}>
          Correct
        </Button>
        <Button variant="light" px={0} disabled={!ready || !bones} onClick={() => run({ bonesId: bones!.id })}>
          Redo cartilage
        </Button>
      </Group>
    </Stack>
  )
}
