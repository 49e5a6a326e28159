import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core'
import type { ReactElement } from 'react'
import type { Side } from '../../../core/knee/anatomy.ts'
import { useSegmentations, type Segmentation } from '../../api/library.ts'
import { reporting } from '../../shell/notify.ts'
import { importMask, paintWith, startSegmentation, useOpenSeries } from '../../workspace/panel.ts'
import { GUIDE_LABELS, isGuide, type Knee } from './use-knee.ts'

const SIDE_CHOICES = [
  { value: 'detect', label: 'Detect side' },
  { value: 'right', label: 'Right' },
  { value: 'left', label: 'Left' },
]
const HOW_FOUND = { automatic: 'found automatically', guided: 'fitted to your marks', given: 'taken as given' }

export function BonesStep({ knee }: { knee: Knee }): ReactElement {
  const { id: seriesId } = useOpenSeries()
  const earlierGuide = useSegmentations(seriesId).data?.findLast(isGuide)
  const { guide, bones, details, parameters, setParameters, ready, run } = knee

  async function startGuide(): Promise<void> {
    if (earlierGuide) paintWith(earlierGuide.id)
    else await startSegmentation({ name: 'Bone guide', labels: GUIDE_LABELS })
  }

  return (
    <Stack gap="xs">
      <SegmentedControl
        size="xs"
        aria-label="Side"
        data={SIDE_CHOICES}
        value={parameters.side ?? 'detect'}
        onChange={(side) => setParameters({ ...parameters, side: side === 'detect' ? undefined : (side as Side) })}
      />
      {guide ? (
        <Guiding {...{ guide, knee }} />
      ) : (
        <>
          <Text size="xs" c="dimmed">
            {details
              ? `A ${details.side} knee, its bones ${HOW_FOUND[details.bones]}. Check them in all three planes.`
              : bones
                ? 'Labels 1, 3 and 5 of the selected segmentation can serve as femur, tibia and patella.'
                : 'Femur, tibia and patella are found with no clicks. You can also guide or import them.'}
          </Text>
          <Group gap={6} grow preventGrowOverflow={false}>
            <Button variant="default" px={0} onClick={() => reporting('The guide was not started', startGuide())}>
              Guide
            </Button>
            <Button variant="default" px={0} disabled={!bones} onClick={() => paintWith(bones!.id, 1)}>
              Correct
            </Button>
            <Button variant="default" px={0} onClick={() => reporting('The bones were not imported', importMask())}>
              Import…
            </Button>
          </Group>
          {bones && !details && (
            <Button variant="light" disabled={!ready} onClick={() => run({ bonesId: bones.id })}>
              Continue from these bones
            </Button>
          )}
        </>
      )}
    </Stack>
  )
}

function Guiding({ guide, knee }: { guide: Segmentation; knee: Knee }): ReactElement {
  return (
    <>
      <Text size="xs" c="dimmed">
        Click or draw inside each bone, above all where the fit missed it. Mark what it took wrongly as not bone.
      </Text>
      <Button.Group>
        {GUIDE_LABELS.map(({ value, name, colour }) => (
          <Button
            key={value}
            variant="default"
            px={0}
            flex="auto"
            style={{ borderBottom: `3px solid ${colour}` }}
            onClick={() => paintWith(guide.id, value)}
          >
            {name}
          </Button>
        ))}
      </Button.Group>
      <Button variant="light" disabled={!knee.ready} onClick={() => knee.run({ guideId: guide.id })}>
        Fit to the marks
      </Button>
    </>
  )
}
