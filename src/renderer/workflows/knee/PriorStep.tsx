import { Button, Stack, Text } from '@mantine/core'
import { useEffect, type ReactElement } from 'react'
import { kneeParameters } from '../../../core/knee/parameters.ts'
import { ParameterForm } from '../../controls/ParameterForm.tsx'
import { showHeat } from '../../workspace/panel.ts'
import type { Knee } from './use-knee.ts'

const FAINTEST_SHOWN = 0.05

export function PriorStep({ knee }: { knee: Knee }): ReactElement {
  const { bones, parameters, setParameters, ready, run } = knee
  const segmentationId = bones?.run?.maps.some(({ name }) => name === 'prior') ? bones.id : undefined
  useEffect(() => {
    if (!segmentationId) return undefined
    showHeat({ segmentationId, map: 'prior', threshold: FAINTEST_SHOWN })
    return () => showHeat(undefined)
  }, [segmentationId])
  return (
    <Stack gap="xs">
      <Text size="xs" c="dimmed">
        {segmentationId ? 'The heat map shows' : 'Once there are bones, a heat map shows'} where cartilage is expected
        from the bones alone, before the scan has a say.
      </Text>
      <ParameterForm
        schema={kneeParameters}
        only={['primitives']}
        values={parameters}
        onChange={(values) =>
          setParameters({ ...values, primitives: values.primitives?.length ? values.primitives : undefined })
        }
      />
      <Button variant="light" disabled={!ready || !bones} onClick={() => run({ bonesId: bones!.id })}>
        Redo from the prior
      </Button>
    </Stack>
  )
}
