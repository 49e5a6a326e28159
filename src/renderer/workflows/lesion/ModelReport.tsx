import { Group, Progress, ScrollArea, SimpleGrid, Stack, Text } from '@mantine/core'
import type { ReactElement } from 'react'
import type { ModelSummary } from '../../../core/lesion/model.ts'
import { mean } from '../../../core/numbers.ts'

const FEATURES_SHOWN = 10

interface Bar {
  name: string
  /** From 0 to 1. */
  length: number
  value: string
}

function Bars({ title, bars }: { title: string; bars: Bar[] }): ReactElement {
  return (
    <Stack gap={6} component="section" aria-label={title}>
      <Text size="sm" fw={600}>
        {title}
      </Text>
      <ScrollArea.Autosize mah="20rem" type="auto" offsetScrollbars viewportProps={{ tabIndex: 0 }}>
        {bars.map(({ name, length, value }, index) => (
          <Stack key={index} gap={2} mb={6}>
            <Group justify="space-between" wrap="nowrap" gap="xs">
              <Text size="xs" truncate>
                {name}
              </Text>
              <Text size="xs">{value}</Text>
            </Group>
            <Progress size="xs" color="accent.5" value={100 * length} aria-label={name} />
          </Stack>
        ))}
      </ScrollArea.Autosize>
    </Stack>
  )
}

/** A model keeps no names of its cases, so `caseNames` are known only just after training. */
export function ModelReport({ summary, caseNames }: { summary: ModelSummary; caseNames?: string[] }): ReactElement {
  const { caseCount, importance, dice } = summary.training
  const channels = summary.channels.map(({ name, modality }) => (modality ? `${name} (${modality})` : name))
  return (
    <Stack gap="sm">
      <Text size="sm">
        Finds {summary.labels.map(({ name }) => name).join(', ')} in {summary.planar ? '2D' : '3D'} on{' '}
        {channels.join(', ')}. Trained on {caseCount === 1 ? 'one case' : `${caseCount} cases`}
        {summary.masked && ', within masks'}.
      </Text>
      <SimpleGrid cols={2}>
        {dice ? (
          <Bars
            title={`Cross-validated Dice: ${mean(dice).toFixed(2)}`}
            bars={dice.map((value, index) => ({
              name: caseNames?.[index] ?? `Case ${index + 1}`,
              length: value,
              value: value.toFixed(2),
            }))}
          />
        ) : (
          <Text size="sm" c="dimmed">
            It was not cross-validated, so its accuracy on new scans is not known.
          </Text>
        )}
        <Bars
          title="Most important features"
          bars={importance.slice(0, FEATURES_SHOWN).map(({ feature, share }) => ({
            name: feature,
            length: share / importance[0].share,
            value: `${(100 * share).toFixed(1)}%`,
          }))}
        />
      </SimpleGrid>
    </Stack>
  )
}
